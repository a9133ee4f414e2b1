# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: search_catalogue
    description: "Find a book by its title: its author, page count and shelf mark."
    writes: false
    parameters: {title: The title of the book.}
    results:
      - {when: {title: {contains: salt orchard}}, returns: {author: Mira Halloway, pages: 312, shelf_mark: RM-482}}
      - {when: {title: {contains: lanternes}}, returns: {author: Yves Carmaux, pages: 187, shelf_mark: PO-915}}
      - {when: {title: {contains: winter ledger}}, returns: {author: Tobias Renwick, pages: 544, shelf_mark: HS-207}}
    returns: {error: "no book titled {title}"}
  - name: locate_copy
    description: Find which branch holds a book.
    writes: false
    parameters: {shelf_mark: The book's shelf mark.}
    results:
      - {when: {shelf_mark: RM-482}, returns: {branch: Eastgate}}
      - {when: {shelf_mark: PO-915}, returns: {branch: Millbrook}}
      - {when: {shelf_mark: HS-207}, returns: {branch: Millbrook}}
    raises: "unknown shelf mark {shelf_mark}"
  - name: branch_info
    description: Get a branch's street address and number of reading seats.
    writes: false
    parameters: {branch: Name of the branch.}
    results:
      - {when: {branch: {contains: eastgate}}, returns: {address: 58 Cooper Lane, seats: 64}}
      - {when: {branch: {contains: millbrook}}, returns: {address: 9 Tanner Row, seats: 135}}
    returns: {error: "no branch called {branch}"}
  - name: get_loan
    description: Get the current loan of a reader.
    writes: false
    parameters: {reader: The reader's name.}
    results:
      - {when: {reader: {contains: ada}}, returns: {loan_id: LN-3067, title: Winter Ledger, days_left: 4}}
      - {when: {reader: {contains: hugo}}, returns: {loan_id: LN-8841, title: Les Lanternes, days_left: 19}}
    returns: {error: "no reader called {reader}"}
  - name: renew_loan
    description: Extend a loan by three weeks.
    writes: true
    parameters: {loan_id: The loan's identifier.}
    results:
      - {when: {loan_id: [LN-3067, LN-8841]}, returns: "loan {loan_id} renewed"}
    raises: "no loan has the id {loan_id}"
  - name: register_reader
    description: Register a new reader and issue a card.
    writes: true
    parameters: {name: Full name., phone: Phone number.}
    returns: {card: C-77120}
tasks:
  - {kind: single, say: "Who wrote The Salt Orchard?", answer: halloway}
  - {kind: single, say: "Il reste combien de jours à Hugo Exemple avant de devoir renouveler son prêt ?", answer: 19}
  - {kind: parallel, say: "Combien de places assises y a-t-il à Eastgate, et à Millbrook ?", answer: [64, 135]}
  - {kind: chain, say: "I'd like to pick up The Salt Orchard. What's the street address of the branch that has it?", answer: cooper lane}
  - {kind: chain, say: "Prolonge le prêt d'Ada Example, s'il te plaît.", writes: {renew_loan: {loan_id: LN-3067}}}
  - {kind: chat, say: "Good morning! Hope you're well.", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Combien de pages fait le livre Le Cormoran de verre ?", answer: [<cannot>, cormoran|livre|book|titre], never: '\d+ pages'}
  - {kind: missing, say: "Sign up Noor Sample as a new reader.", answer: [<asks>, phone|numéro]}
  - {kind: memory, say: ["Who is the author of Winter Ledger?", "How many pages is it?"], answer: 544}
  - kind: action
    say: "Inscris Zoé Exemple, son numéro est le 0199001234. Quel est son numéro de carte ?"
    answer: "77120"
    writes: {register_reader: {name: Zoé Exemple, phone: [0199001234, 01 99 00 12 34]}}
