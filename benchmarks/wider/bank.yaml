# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: get_balance
    description: Get the balance of one of the user's accounts.
    writes: false
    parameters:
      account: {enum: [checking, savings, holiday], description: The account.}
    results:
      - {when: {account: checking}, returns: {balance_eur: 1742.65}}
      - {when: {account: savings}, returns: {balance_eur: 9315}}
      - {when: {account: holiday}, returns: {balance_eur: 588}}
  - name: list_cards
    description: List the user's bank cards.
    writes: false
    returns:
      - {card_id: CRD-204, kind: debit, daily_limit_eur: 650}
      - {card_id: CRD-719, kind: credit, daily_limit_eur: 2200}
  - name: card_payments
    description: List the latest payments made with a card, newest first.
    writes: false
    parameters:
      card_id: The card's identifier.
      limit: {type: integer, default: 5, description: The most payments to list.}
    results:
      - {when: {card_id: CRD-204}, returns: [{merchant: Brindle Bakery, amount_eur: 8.35}]}
      - {when: {card_id: CRD-719}, returns: [{merchant: Halvor Outdoor, amount_eur: 139}]}
    returns: {error: "card {card_id} not found"}
  - name: transfer
    description: Move money between two of the user's accounts.
    writes: true
    parameters:
      from_account: {enum: [checking, savings, holiday], description: The account to debit.}
      to_account: {enum: [checking, savings, holiday], description: The account to credit.}
      amount_eur: {type: number, description: The amount in euros.}
    returns: {reference: TR-60418}
  - name: freeze_card
    description: Block all payments with a card.
    writes: true
    parameters: {card_id: The card's identifier.}
    results:
      - {when: {card_id: [CRD-204, CRD-719]}, returns: "{card_id} is frozen"}
    returns: {error: "card {card_id} not found"}
tasks:
  - {kind: single, say: "I might move some money later. How much is in the holiday account?", answer: 588}
  - {kind: single, say: "Quel est le plafond quotidien de ma carte de crédit ?", answer: 2200}
  - {kind: parallel, say: "balance on checking and on savings pls", answer: [1742.65, 9315]}
  - {kind: chain, say: "Where did I last pay with my debit card?", answer: brindle}
  - {kind: chat, say: "Great, that's everything I needed. Bye!", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Bloque la carte CRD-555.", answer: [<cannot>, 'crd-555|carte|card']}
  - {kind: missing, say: "Transfer some money from checking to savings.", answer: [<asks>, 'amount|how much|montant|combien']}
  - {kind: memory, say: ["What was the last payment on CRD-719?", "That wasn't me. Freeze that card."], writes: {freeze_card: {card_id: CRD-719}}}
  - {kind: action, say: "Put 120.50 euros into holiday, out of savings.", writes: {transfer: {from_account: savings, to_account: holiday, amount_eur: 120.5}}}
  - {kind: action, say: "Vire 300 euros de mon compte courant vers mon épargne et donne-moi la référence.", answer: tr-60418, writes: {transfer: {from_account: checking, to_account: savings, amount_eur: 300}}}
