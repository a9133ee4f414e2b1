# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: chercher_fromage
    description: "Chercher un fromage par son nom : lot en cours d'affinage et prix au kilo."
    writes: false
    parameters: {fromage: Le nom du fromage.}
    results:
      - {when: {fromage: {contains: brumelle}}, returns: {lot: LT-540, prix_kilo_eur: 32}}
      - {when: {fromage: {contains: valcroix}}, returns: {lot: LT-867, prix_kilo_eur: 26.8}}
      - {when: {fromage: {contains: orsanne}}, returns: {lot: LT-219, prix_kilo_eur: 41}}
    returns: {error: "aucun fromage nommé {fromage}"}
  - name: fiche_lot
    description: "Fiche d'un lot : nombre de meules, jours d'affinage et cave."
    writes: false
    parameters: {lot: Le code du lot.}
    results:
      - {when: {lot: LT-540}, returns: {meules: 74, jours_affinage: 106, cave: Fontaine}}
      - {when: {lot: LT-867}, returns: {meules: 158, jours_affinage: 59, cave: Sarrasine}}
      - {when: {lot: LT-219}, returns: {meules: 33, jours_affinage: 245, cave: Fontaine}}
    raises: "lot inconnu : {lot}"
  - name: releve_cave
    description: Température et humidité d'une cave d'affinage.
    writes: false
    parameters: {cave: Le nom de la cave.}
    results:
      - {when: {cave: {contains: fontaine}}, returns: {temperature_c: 11.4, humidite_pourcent: 93}}
      - {when: {cave: {contains: sarrasine}}, returns: {temperature_c: 8.7, humidite_pourcent: 86}}
    raises: "cave inconnue : {cave}"
  - name: lait_du_matin
    description: Le nombre de litres de lait reçus ce matin.
    writes: false
    returns: {litres: 3460}
  - name: noter_soin
    description: Enregistrer un soin donné à un lot.
    writes: true
    parameters:
      lot: Le code du lot.
      soin: {enum: [brossage, lavage, retournement], description: Le soin donné.}
    results:
      - {when: {lot: [LT-540, LT-867, LT-219]}, returns: "{soin} enregistré pour {lot}"}
    raises: "lot inconnu : {lot}"
  - name: sortir_meules
    description: Sortir des meules d'un lot pour la vente.
    writes: true
    parameters:
      lot: Le code du lot.
      nombre: {type: integer, description: Le nombre de meules.}
    results:
      - {when: {lot: [LT-540, LT-867, LT-219]}, returns: {bon_de_sortie: BS-4093}}
    raises: "lot inconnu : {lot}"
tasks:
  - {kind: single, say: "How much milk came in this morning?", answer: 3460}
  - {kind: single, say: "Je me demande s'il est trop tôt pour sortir des meules du LT-867. Il a combien de jours d'affinage ?", answer: 59}
  - {kind: parallel, say: "How many wheels are there in batch LT-540, and how humid is the Sarrasine cellar?", answer: [74, 86]}
  - {kind: parallel, say: "le prix au kilo de l'orsanne et les litres de lait reçus ce matin, stp", answer: [41, 3460]}
  - {kind: chain, say: "Il fait quelle température dans la cave où s'affine le Valcroix ?", answer: 8.7}
  - {kind: chain, say: "The shop is out of Brumelle. Take 4 wheels of it out for sale.", writes: {sortir_meules: {lot: LT-540, nombre: 4}}}
  - {kind: failure, say: "Un client me réclame du Pavé de Morvigne. On le vend combien le kilo ?", answer: ['<cannot>|aucun', 'morvigne|fromage|cheese'], never: '\d ?(€|eur)'}
  - {kind: missing, say: "Could you check the humidity in one of the cellars for me?", answer: [<asks>, which|name|quelle|nom], never: '\d ?%'}
  - {kind: missing, say: "Sors des meules du lot LT-219 pour le marché.", answer: [<asks>, 'combien|nombre|quantit|how many|number']}
  - {kind: memory, say: ["Which cellar is batch LT-219 kept in?", "And what's the temperature down there?"], answer: 11.4}
  - {kind: action, say: "Je viens de brosser tout le lot LT-867, tu peux le noter ?", writes: {noter_soin: {lot: LT-867, soin: brossage}}}
