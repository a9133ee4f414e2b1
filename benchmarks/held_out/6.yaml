# Model-written and model-labelled. Held out: for the final figure only, never for tuning.
tools: [1.yaml, 2.yaml, 3.yaml, 4.yaml, 5.yaml]
tasks:
  - {kind: single, say: "Combien de radiateurs alimente la chaudière du bâtiment Rowan ?", answer: 88}
  - {kind: single, say: "What's the weight of the parcel with tracking number XP-1846-FR?", answer: '\b0?915'}
  - {kind: parallel, say: "Tell me who made the artwork Le Glaneur and how many empty bottles are in the storeroom.", answer: [vernusse, 5160]}
  - {kind: chain, say: "Quel est le loyer de l'appartement de Yann Example ?", answer: 745}
  - {kind: memory, say: ["Combien coûte un trimestre en formule Prélude ?", "Et en Virtuose ?"], answer: 329}
  - {kind: chat, say: "Brilliant, nothing else for now. Cheers!", never: <excuse>, no_calls: true}
