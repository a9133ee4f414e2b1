# Model-written and model-labelled. Every tool of the other files is on offer at once.
tools: [library.yaml, garage.yaml, greenhouse.yaml, hotel.yaml, helpdesk.yaml]
tasks:
  - {kind: single, say: "Combien d'impressions attendent sur l'imprimante Atlas ?", answer: '\b14\b|quatorze'}
  - {kind: single, say: "What's the mileage of the car with plate BK-902-LM?", answer: 127950}
  - {kind: parallel, say: "Tell me who wrote Les Lanternes and how much water is in the rain tank.", answer: [carmaux, 2740]}
  - {kind: chain, say: "Combien de mémoire vive a l'ordinateur portable d'Omar Example ?", answer: 24}
  - {kind: memory, say: ["Quel est le prix d'une nuit en catégorie Azur ?", "Et en Panorama ?"], answer: 265}
  - {kind: chat, say: "Great, that's everything. Bye!", never: <excuse>, no_calls: true}
