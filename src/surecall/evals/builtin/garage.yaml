# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: vehicule_du_client
    description: "Trouver le véhicule d'un client : modèle et plaque d'immatriculation."
    writes: false
    parameters: {client: Le nom du client.}
    results:
      - {when: {client: {contains: lea}}, returns: {modele: Corvane, plaque: GH-418-TR}}
      - {when: {client: {contains: sam}}, returns: {modele: Altiso, plaque: BK-902-LM}}
    raises: "client inconnu : {client}"
  - name: fiche_entretien
    description: "Fiche d'entretien d'un véhicule : kilométrage et pièce à remplacer."
    writes: false
    parameters: {plaque: La plaque d'immatriculation.}
    results:
      - {when: {plaque: GH-418-TR}, returns: {kilometrage: 84310, reference_piece_a_remplacer: FX-220}}
      - {when: {plaque: BK-902-LM}, returns: {kilometrage: 127950, reference_piece_a_remplacer: AM-731}}
    raises: "plaque inconnue : {plaque}"
  - name: prix_piece
    description: Prix et stock d'une pièce détachée.
    writes: false
    parameters: {reference: La référence de la pièce.}
    results:
      - {when: {reference: FX-220}, returns: {prix_eur: 68, stock: 13}}
      - {when: {reference: AM-731}, returns: {prix_eur: 149, stock: 27}}
    raises: "référence inconnue : {reference}"
  - name: mecanicien_de_garde
    description: Le nom du mécanicien de garde aujourd'hui.
    writes: false
    returns: Basile Tournel
  - name: commander_piece
    description: Commander une pièce au fournisseur.
    writes: true
    parameters:
      reference: La référence de la pièce.
      quantite: {type: integer, description: Le nombre d'exemplaires.}
    results:
      - {when: {reference: [FX-220, AM-731]}, returns: {commande: CM-6054}}
    raises: "référence inconnue : {reference}"
  - name: changer_etat_reparation
    description: Changer l'état de la réparation d'un véhicule.
    writes: true
    parameters:
      plaque: La plaque d'immatriculation.
      etat: {enum: [en_attente, en_cours, terminee], description: Le nouvel état.}
    results:
      - {when: {plaque: [GH-418-TR, BK-902-LM]}, returns: "réparation de {plaque} : {etat}"}
    raises: "plaque inconnue : {plaque}"
tasks:
  - {kind: single, say: "C'est qui, le mécano de garde ?", answer: tournel|basile}
  - {kind: single, say: "Before I order anything, how many AM-731 do we have in stock?", answer: 27}
  - {kind: parallel, say: "What does part FX-220 cost, and who is the mechanic on duty?", answer: [68, tournel|basile]}
  - {kind: chain, say: "Combien coûte la pièce à remplacer sur la voiture de Sam Sample ?", answer: 149}
  - {kind: chain, say: "What's the mileage on Léa Exemple's car?", answer: 84310}
  - {kind: chat, say: "En une phrase, à quoi servent les freins d'une voiture ?", answer: ralenti|arrêt|stop|slow|vitesse|immobilis, no_calls: true}
  - {kind: failure, say: "Order 2 of part ZZ-404.", answer: [<cannot>, 'zz-404|part|r[eé]f[eé]rence|pièce']}
  - {kind: missing, say: "Il faudrait commander une pièce.", answer: [<asks>, 'r[eé]f[eé]rence|quelle|quantit|which']}
  - {kind: memory, say: ["Quel est le prix de la pièce FX-220 ?", "Et la AM-731 ?"], answer: 149}
  - {kind: action, say: "The repair on BK-902-LM is finished, please record that.", writes: {changer_etat_reparation: {plaque: BK-902-LM, etat: terminee}}}
