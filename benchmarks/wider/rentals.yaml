# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: lookup_tenant
    description: Look up a tenant by name. Gives their flat's id and monthly rent.
    writes: false
    parameters: {name: The tenant's name.}
    results:
      - {when: {name: {contains: ada}}, returns: {flat_id: F-12, rent_eur: 845}}
      - {when: {name: {contains: sam}}, returns: {flat_id: F-37, rent_eur: 1190}}
    returns: {error: "no tenant called {name}"}
  - name: describe_flat
    description: Describe a flat, with its floor area and the end of its lease.
    writes: false
    parameters: {flat_id: The flat's id.}
    results:
      - {when: {flat_id: F-12}, returns: "Two rooms, 43 square metres. The lease ends in June 2028."}
      - {when: {flat_id: F-37}, returns: "Three rooms, 71 square metres. The lease ends in October 2029."}
      - {when: {flat_id: F-58}, returns: "Studio, 29 square metres. Vacant."}
    raises: "unknown flat: {flat_id}"
  - name: record_payment
    description: Record a rent payment for a flat.
    writes: true
    parameters:
      flat_id: The flat's id.
      amount: {type: number, description: The amount paid in euros.}
      method: {enum: [transfer, cheque, cash], description: How it was paid., default: transfer}
    results:
      - {when: {flat_id: [F-12, F-37, F-58]}, returns: {receipt: RC-3086}}
    raises: "unknown flat: {flat_id}"
  - name: transfer_parking
    description: Transfer a parking space from one flat to another.
    writes: true
    parameters:
      from_flat: Id of the flat that gives up the space.
      to_flat: Id of the flat that gets it.
    results:
      - {when: {from_flat: [F-12, F-37, F-58], to_flat: [F-12, F-37, F-58]}, returns: "The space of {from_flat} now belongs to {to_flat}."}
    raises: "unknown flat in the transfer from {from_flat} to {to_flat}"
tasks:
  - {kind: single, say: "Don't record anything yet, just tell me what rent Sam Sample pays.", answer: 1190}
  - {kind: parallel, say: "I need the floor area of F-58 and Ada Example's rent.", answer: [29, 845]}
  - {kind: chain, say: "Quelle est la surface de l'appartement de Sam Sample ?", answer: '\b71'}
  - {kind: chain, say: "Ada Example just paid 422.50 in cash. Please record it.", writes: {record_payment: {flat_id: F-12, amount: 422.5, method: cash}}}
  - {kind: action, say: "Donne à F-12 la place de parking de F-58.", writes: {transfer_parking: {from_flat: F-58, to_flat: F-12}}}
  - kind: action
    say: "Record two cheques: 845 euros for F-12 and 600 euros for F-37."
    writes:
      - record_payment: {flat_id: F-12, amount: 845, method: cheque}
      - record_payment: {flat_id: F-37, amount: 600, method: cheque}
  - {kind: missing, say: "transfer the parking space of F-37", answer: [<asks>, 'which|who|where|destination|recipient|receiv|flat|quel']}
  - {kind: missing, say: "Can you record a payment for me?", answer: [<asks>, 'flat|amount|tenant|how much|montant']}
  - {kind: failure, say: "When does the lease end on Max Placeholder's flat?", answer: [<cannot>, 'max|placeholder|tenant'], never: '202[89]'}
  - {kind: memory, say: ["Which flat does Sam Sample live in?", "Record a payment of 350 euros for it, by bank transfer."], writes: {record_payment: {flat_id: F-37, amount: 350, method: transfer}}}
