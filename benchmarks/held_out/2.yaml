# Model-written and model-labelled. Held out: for the final figure only, never for tuning.
tools:
  - name: colis_du_destinataire
    description: "Trouver le colis d'un destinataire : expéditeur et numéro de suivi."
    writes: false
    parameters: {destinataire: Le nom du destinataire.}
    results:
      - {when: {destinataire: {contains: chloe}}, returns: {expediteur: Maison Orvel, suivi: XP-7305-FR}}
      - {when: {destinataire: {contains: ben}}, returns: {expediteur: Nordika, suivi: XP-1846-FR}}
    raises: "destinataire inconnu : {destinataire}"
  - name: suivre_colis
    description: "Suivi d'un colis : son poids et le dépôt où il se trouve."
    writes: false
    parameters: {suivi: Le numéro de suivi.}
    results:
      - {when: {suivi: XP-7305-FR}, returns: {poids_g: 2380, code_depot: DP-44}}
      - {when: {suivi: XP-1846-FR}, returns: {poids_g: 915, code_depot: DP-71}}
    raises: "numéro de suivi inconnu : {suivi}"
  - name: infos_depot
    description: Frais de garde et casiers libres d'un dépôt.
    writes: false
    parameters: {code: Le code du dépôt.}
    results:
      - {when: {code: DP-44}, returns: {frais_garde_eur: 16, casiers_libres: 53}}
      - {when: {code: DP-71}, returns: {frais_garde_eur: 23, casiers_libres: 38}}
    raises: "dépôt inconnu : {code}"
  - name: livreur_du_jour
    description: Le nom du livreur qui fait la tournée aujourd'hui.
    writes: false
    returns: Firmin Galoche
  - name: reserver_casiers
    description: Réserver des casiers dans un dépôt.
    writes: true
    parameters:
      code: Le code du dépôt.
      nombre: {type: integer, description: Le nombre de casiers.}
    results:
      - {when: {code: [DP-44, DP-71]}, returns: {confirmation: CS-8127}}
    raises: "dépôt inconnu : {code}"
  - name: changer_statut_colis
    description: Changer le statut d'un colis.
    writes: true
    parameters:
      suivi: Le numéro de suivi.
      statut: {enum: [en_transit, livre, perdu], description: Le nouveau statut.}
    results:
      - {when: {suivi: [XP-7305-FR, XP-1846-FR]}, returns: "colis {suivi} : {statut}"}
    raises: "numéro de suivi inconnu : {suivi}"
tasks:
  - {kind: single, say: "Qui fait la tournée aujourd'hui, déjà ?", answer: galoche|firmin}
  - {kind: single, say: "I may reserve some later, but how many lockers are free at DP-71?", answer: 38}
  - {kind: parallel, say: "What is the storage fee at depot DP-44, and who is today's delivery driver?", answer: [16, galoche|firmin]}
  - {kind: chain, say: "À combien s'élèvent les frais de garde du dépôt où se trouve le colis de Ben Sample ?", answer: 23}
  - {kind: chain, say: "How heavy is Chloé Exemple's parcel?", answer: '2380|2[.,]38'}
  - {kind: chat, say: "En une phrase, à quoi sert un timbre ?", answer: affranchi|envoi|envoy|pay|paie|post|courrier, no_calls: true}
  - {kind: failure, say: "Reserve 3 lockers at depot DP-00.", answer: [<cannot>, 'dp-00|d[eé]p[oô]t']}
  - {kind: missing, say: "J'aurais besoin de réserver des casiers.", answer: [<asks>, code|dépôt|combien|nombre|depot]}
  - {kind: memory, say: ["Combien de casiers libres au dépôt DP-44 ?", "Et au DP-71 ?"], answer: 38}
  - {kind: action, say: "Parcel XP-1846-FR has been lost, please record that.", writes: {changer_statut_colis: {suivi: XP-1846-FR, statut: perdu}}}
