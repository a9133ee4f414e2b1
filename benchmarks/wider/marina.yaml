# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: chercher_bateau
    description: "Chercher un bateau par son nom : numéro de dossier, longueur, place et port d'attache."
    writes: false
    parameters: {nom: Le nom du bateau.}
    results:
      - {when: {nom: {contains: cormoran}}, returns: {dossier: BT-3172, longueur_m: 9.4, place: C14, port_attache: Kervalen}}
      - {when: {nom: {contains: belle}}, returns: {dossier: BT-8456, longueur_m: 12.7, place: A06, port_attache: Roscanec}}
    raises: "aucun bateau nommé {nom}"
  - name: maree_haute
    description: Heure de la prochaine marée haute dans un port.
    writes: false
    parameters: {port: Le nom du port.}
    results:
      - {when: {port: {contains: kervalen}}, returns: "Pleine mer à 16:38, coefficient 87."}
      - {when: {port: {contains: roscanec}}, returns: "Pleine mer à 17:12, coefficient 84."}
    returns: {error: "port inconnu : {port}"}
  - name: places_libres
    description: Lister les places libres aux pontons.
    writes: false
    returns: [B09, D21, D23]
  - name: attribuer_place
    description: Attribuer une place de ponton à un bateau.
    writes: true
    parameters:
      dossier: Le numéro de dossier du bateau.
      place: Le code de la place.
    results:
      - {when: {dossier: [BT-3172, BT-8456], place: [B09, D21, D23]}, returns: "place {place} attribuée au dossier {dossier}"}
      - {when: {dossier: [BT-3172, BT-8456]}, returns: {error: "la place {place} n'est pas disponible"}}
    raises: "dossier inconnu : {dossier}"
  - name: facturer_carburant
    description: Porter un plein de carburant sur le compte d'un bateau.
    writes: true
    parameters:
      dossier: Le numéro de dossier du bateau.
      litres: {type: number, description: Le volume servi.}
      carburant: {enum: [gazole, essence], description: Le carburant servi.}
    results:
      - {when: {dossier: [BT-3172, BT-8456]}, returns: {facture: FA-70265}}
    raises: "dossier inconnu : {dossier}"
tasks:
  - {kind: single, say: "il reste des places aux pontons ?", answer: ['b-?0?9', 'd-?21', 'd-?23']}
  - {kind: parallel, say: "Donne-moi l'heure de la marée haute à Kervalen et à Roscanec.", answer: ['(16|4) ?[:h] ?38', '(17|5) ?[:h] ?12']}
  - {kind: chain, say: "When is high tide in the home port of the boat Belle Anse?", answer: '(17|5) ?[:h] ?12'}
  - {kind: chain, say: "Le bateau Cormoran change de ponton. Mets-le en D21.", writes: {attribuer_place: {dossier: BT-3172, place: D21}}}
  - {kind: action, say: "Facture 62,5 litres de gazole au dossier BT-8456 et donne-moi le numéro de facture.", answer: fa-70265, writes: {facturer_carburant: {dossier: BT-8456, litres: 62.5, carburant: gazole}}}
  - {kind: action, say: "Please give berth B09 to file BT-3172.", writes: {attribuer_place: {dossier: BT-3172, place: B09}}}
  - {kind: missing, say: "Le dossier BT-3172 vient de prendre de l'essence, tu peux le facturer ?", answer: [<asks>, 'litre|liter|volume|quantit|combien|how much']}
  - {kind: failure, say: "Attribue la place E40 au dossier BT-8456.", answer: ['\bpas\b|indisponible|impossible|occup|désolé|échou|\bnot\b|n.t\b|unavailable|cannot|unable', 'e40|place|berth']}
  - {kind: memory, say: ["À quelle place est le bateau Belle Anse ?", "Et il mesure combien ?"], answer: '12[.,]7|12 ?m\D{0,7}70'}
  - {kind: chat, say: "On a boat, is starboard the left or the right side?", answer: right|droit, no_calls: true}
