# Model-written and model-labelled. Held out: for the final figure only, never for tuning.
tools:
  - name: find_batch
    description: Find the vat where a drink is fermenting, and its yeast.
    writes: false
    parameters: {drink: The kind of drink.}
    results:
      - {when: {drink: {contains: [cider, cidre]}}, returns: {vat: V31, yeast: Norvik}}
      - {when: {drink: {contains: stout}}, returns: {vat: K52, yeast: Belmora}}
      - {when: {drink: {contains: kombucha}}, returns: {vat: T08, yeast: Ostrel}}
    returns: {error: "no batch of {drink}"}
  - name: read_vat_gauge
    description: Read the volume and pressure of a vat.
    writes: false
    parameters: {vat: The vat's code.}
    results:
      - {when: {vat: {contains: V31}}, returns: {litres: 470, pressure_bar: 1.3}}
      - {when: {vat: {contains: K52}}, returns: {litres: 865, pressure_bar: 2.2}}
      - {when: {vat: {contains: T08}}, returns: {litres: 190, pressure_bar: 0.7}}
      - {when: {vat: {contains: M66}}, raises: the gauge does not respond}
    returns: {error: "unknown vat {vat}"}
  - name: yeast_stock
    description: Count the sachets left of a yeast.
    writes: false
    parameters: {yeast: Name of the yeast.}
    results:
      - {when: {yeast: {contains: norvik}}, returns: 44 sachets}
      - {when: {yeast: {contains: belmora}}, returns: 73 sachets}
      - {when: {yeast: {contains: ostrel}}, returns: 28 sachets}
    returns: {error: "unknown yeast {yeast}"}
  - name: empty_bottles
    description: Count the empty bottles in the storeroom.
    writes: false
    returns: {bottles: 5160}
  - name: stir_vat
    description: Start stirring a vat.
    writes: true
    parameters:
      vat: The vat's code.
      minutes: {type: integer, description: How long to stir.}
    results:
      - {when: {vat: [V31, K52, T08]}, returns: "stirring {vat} for {minutes} minutes"}
    returns: {error: "unknown vat {vat}"}
  - name: log_sugar
    description: Record sugar added to a vat.
    writes: true
    parameters:
      vat: The vat's code.
      kilograms: {type: number, description: The weight added.}
    returns: {entry: S-9053}
tasks:
  - {kind: single, say: "On a encore combien de bouteilles vides ?", answer: 5160}
  - {kind: single, say: "Not sure yet if T08 needs stirring. How many litres are in it?", answer: 190}
  - {kind: parallel, say: "Indique-moi la pression des cuves V31 et K52.", answer: [1.3, 2.2]}
  - {kind: chain, say: "Quel volume contient la cuve où fermente le stout ?", answer: 865}
  - {kind: chain, say: "Give the cider an 18 minute stir.", writes: {stir_vat: {vat: V31, minutes: 18}}}
  - {kind: chat, say: "Which fruit is wine usually made from?", answer: grape|raisin, no_calls: true}
  - {kind: failure, say: "What's the pressure in vat M66?", answer: ['<cannot>|unresponsive|offline', m66|gauge|jauge], never: '\d ?bar'}
  - {kind: missing, say: "Enregistre l'ajout de sucre dans la cuve K52.", answer: [<asks>, poids|kilo|kg|quantit|combien|weight]}
  - {kind: memory, say: ["Which yeast is the kombucha made with?", "How many sachets of that do we still have?"], answer: 28}
  - {kind: action, say: "J'ai ajouté 3,5 kg de sucre dans la cuve V31, note-le.", writes: {log_sugar: {vat: V31, kilograms: 3.5}}}
