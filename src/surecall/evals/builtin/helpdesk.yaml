# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: lookup_employee
    description: "Look up an employee: their username, desk and laptop's asset tag."
    writes: false
    parameters: {name: The employee's name.}
    results:
      - {when: {name: {contains: omar}}, returns: {username: oex41, desk: W-63, asset_tag: IT-20958}}
      - {when: {name: {contains: eva}}, returns: {username: esa77, desk: N-18, asset_tag: IT-31476}}
    raises: "nobody is called {name}"
  - name: get_asset
    description: Get a computer's model, memory and months of warranty left.
    writes: false
    parameters: {asset_tag: The computer's asset tag.}
    results:
      - {when: {asset_tag: IT-20958}, returns: {model: Kestrel, ram_gb: 24, warranty_months: 15}}
      - {when: {asset_tag: IT-31476}, returns: {model: Marlin, ram_gb: 48, warranty_months: 29}}
    raises: "unknown asset {asset_tag}"
  - name: get_ticket
    description: Read a support ticket.
    writes: false
    parameters:
      ticket: {type: integer, description: The ticket's number.}
    results:
      - {when: {ticket: 4410}, returns: {subject: Screen flickers, assignee: Priya Doran, priority: low}}
      - {when: {ticket: 4522}, returns: {subject: VPN drops, assignee: Marek Solen, priority: normal}}
    raises: "ticket {ticket} does not exist"
  - name: printer_status
    description: Get a printer's toner level and queue length.
    writes: false
    parameters: {printer: The printer's name.}
    results:
      - {when: {printer: {contains: atlas}}, returns: {toner_percent: 37, jobs_waiting: 14}}
      - {when: {printer: {contains: vega}}, returns: {toner_percent: 91, jobs_waiting: 0}}
    raises: "unknown printer {printer}"
  - name: unlock_account
    description: Unlock a user's account.
    writes: true
    parameters: {username: The account's username.}
    results:
      - {when: {username: [oex41, esa77]}, returns: "{username} is unlocked"}
    raises: "no account {username}"
  - name: set_ticket_priority
    description: Change the priority of a ticket.
    writes: true
    parameters:
      ticket: {type: integer, description: The ticket's number.}
      priority: {enum: [low, normal, urgent], description: The new priority.}
    results:
      - {when: {ticket: [4410, 4522]}, returns: "ticket {ticket} is now {priority}"}
    raises: "ticket {ticket} does not exist"
tasks:
  - {kind: single, say: "Où en est le toner de l'imprimante Atlas ?", answer: 37}
  - {kind: single, say: "Ticket 4410 might become urgent one day. Who is it assigned to?", answer: doran|priya}
  - {kind: parallel, say: "Which desks do Omar Example and Eva Sample sit at?", answer: ['w-?63', 'n-?18']}
  - {kind: chain, say: "How many months of warranty are left on Eva Sample's laptop?", answer: 29}
  - {kind: chain, say: "Omar Example n'arrive plus à se connecter, débloque son compte.", writes: {unlock_account: {username: oex41}}}
  - {kind: chat, say: "Coucou, tu vas bien ?", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Qui s'occupe du ticket 9087 ?", answer: [<cannot>, 9087|ticket]}
  - {kind: missing, say: "Is the printer running low on toner?", answer: [<asks>, which|name|quelle|nom], never: '\d ?%'}
  - {kind: memory, say: ["I need an account unlocked.", "The username is esa77."], writes: {unlock_account: {username: esa77}}}
  - {kind: action, say: "Passe le ticket 4522 en urgent.", writes: {set_ticket_priority: {ticket: 4522, priority: urgent}}}
