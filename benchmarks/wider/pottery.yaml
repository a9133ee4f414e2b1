# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: find_piece
    description: "Find the piece a potter is working on: its code, shape and glaze."
    writes: false
    parameters: {potter: The potter's name.}
    results:
      - {when: {potter: {contains: nina}}, returns: {piece: PC-6031, shape: teapot, glaze: Ashmere}}
      - {when: {potter: {contains: felix}}, returns: {piece: PC-2748, shape: vase, glaze: Corvid}}
    raises: "no potter called {potter}"
  - name: glaze_sheet
    description: Get a glaze's firing temperature and its supplier.
    writes: false
    parameters: {glaze: Name of the glaze.}
    results:
      - {when: {glaze: {contains: ashmere}}, returns: {firing_celsius: 1235, supplier: Pellworth}}
      - {when: {glaze: {contains: corvid}}, returns: {firing_celsius: 985, supplier: Dunmarrow}}
    returns: {error: "no glaze called {glaze}"}
  - name: supplier_terms
    description: Get a supplier's delivery time and minimum order.
    writes: false
    parameters: {supplier: Name of the supplier.}
    results:
      - {when: {supplier: {contains: pellworth}}, returns: {delivery_days: 23, minimum_order_eur: 140}}
      - {when: {supplier: {contains: dunmarrow}}, returns: {delivery_days: 34, minimum_order_eur: 75}}
    returns: {error: "unknown supplier {supplier}"}
  - name: read_kiln
    description: Read a kiln's current temperature and the minutes left in its cycle.
    writes: false
    parameters: {kiln: The kiln's name.}
    results:
      - {when: {kiln: {contains: bertha}}, returns: {celsius: 612, minutes_left: 47}}
      - {when: {kiln: {contains: juno}}, returns: {celsius: 288, minutes_left: 52}}
      - {when: {kiln: {contains: otto}}, raises: the probe is disconnected}
    raises: "unknown kiln {kiln}"
  - name: queue_firing
    description: Put a piece in the queue for a firing.
    writes: true
    parameters:
      piece: The piece's code.
      firing: {enum: [bisque, stoneware, raku], description: The type of firing.}
    results:
      - {when: {piece: [PC-6031, PC-2748]}, returns: "{piece} is queued for a {firing} firing"}
    raises: "unknown piece {piece}"
  - name: log_clay_use
    description: Record the clay used for a piece.
    writes: true
    parameters:
      piece: The piece's code.
      kilograms: {type: number, description: The weight of clay.}
    results:
      - {when: {piece: [PC-6031, PC-2748]}, returns: {entry: CL-9915}}
    raises: "unknown piece {piece}"
tasks:
  - {kind: single, say: "À quelle température se cuit l'émail Corvid ?", answer: 985}
  - {kind: single, say: "I haven't decided about queuing her piece yet. Just tell me which glaze Nina Example picked.", answer: ashmere}
  - {kind: single, say: "how hot is the juno kiln at the moment", answer: 288}
  - {kind: parallel, say: "Deux choses : les minutes restantes du four Bertha, et le minimum de commande chez Pellworth.", answer: [47, 140]}
  - {kind: chain, say: "We've run out of the glaze for Félix Sample's piece. How many days does its supplier take to deliver?", answer: '\b34\b|thirty.four|trente.quatre'}
  - {kind: chain, say: "La pièce de Nina Example est prête. Mets-la dans la file pour une cuisson raku.", writes: {queue_firing: {piece: PC-6031, firing: raku}}}
  - {kind: chat, say: "Hi there, nice to be back in the studio!", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Le four Otto est monté à combien de degrés ?", answer: ['<cannot>|d[eé]connect|d[eé]branch|disconnect', 'otto|sonde|four|probe|kiln'], never: '\d ?(°|degr)'}
  - {kind: missing, say: "Put down the clay I used on PC-2748, would you?", answer: [<asks>, 'weigh|kilo|kg|how much|amount|quantit|poids|combien']}
  - {kind: memory, say: ["Qui nous fournit l'émail Ashmere ?", "Ils livrent en combien de jours ?"], answer: '\b23\b|vingt.trois|twenty.three'}
  - {kind: action, say: "PC-6031 took 1.8 kg of clay. Please log it.", writes: {log_clay_use: {piece: PC-6031, kilograms: 1.8}}}
