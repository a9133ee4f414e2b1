# Model-written and model-labelled. Every tool of the other files is on offer at once.
tools: [pottery.yaml, dry_cleaner.yaml, wind_farm.yaml, cheese_cellar.yaml, translation_agency.yaml]
tasks:
  - {kind: single, say: "Faire certifier une traduction, c'est facturé combien ?", answer: 46}
  - {kind: single, say: "I'll do the brushing later. For now, how many wheels does cheese batch LT-219 hold?", answer: 33}
  - {kind: single, say: "il reste combien de minutes au four juno ?", answer: 52}
  - {kind: parallel, say: "Who supplies the Corvid glaze? Also, how charged is the storage battery?", answer: [dunmarrow, 71]}
  - {kind: parallel, say: "Dis-moi qui fait les retouches aujourd'hui, et combien de kW produit l'éolienne WT-42.", answer: [odile, 640]}
  - {kind: chain, say: "Maud Exemple is here for her dry cleaning. Which hanger is it on?", answer: 462}
  - {kind: chain, say: "La technicienne Iris Example monte sur son éolienne cet après-midi. Quelle est la hauteur du mât ?", answer: 112}
  - {kind: memory, say: ["What do we charge per kilo for Brumelle cheese?", "How about Valcroix?"], answer: 26.8}
  - {kind: missing, say: "Arrête une des éoliennes, s'il te plaît.", answer: [<asks>, 'quelle|code|num[eé]ro|identifiant|\bnom\b|which']}
  - {kind: action, say: "The client has received translation job 7314. Set it to delivered.", writes: {set_job_stage: {job: 7314, stage: delivered}}}
  - {kind: chat, say: "Salut ! Bien dormi ?", never: <excuse>, no_calls: true}
