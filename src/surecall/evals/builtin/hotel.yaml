# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: chercher_reservation
    description: Chercher la réservation d'un hôte par son nom.
    writes: false
    parameters: {nom: Le nom de l'hôte.}
    results:
      - {when: {nom: {contains: ines}}, returns: {reservation: RS-5172, chambre: 214, nuits: 6}}
      - {when: {nom: {contains: tom}}, returns: {reservation: RS-9630, chambre: 307, nuits: 11}}
    returns: {error: "aucune réservation au nom de {nom}"}
  - name: details_chambre
    description: "Détails d'une chambre : surface et catégorie."
    writes: false
    parameters:
      numero: {type: integer, description: Le numéro de la chambre.}
    results:
      - {when: {numero: 214}, returns: {surface_m2: 26, categorie: Azur}}
      - {when: {numero: 307}, returns: {surface_m2: 43, categorie: Panorama}}
    returns: {error: "la chambre {numero} n'existe pas"}
  - name: tarif_categorie
    description: Le prix d'une nuit dans une catégorie de chambre.
    writes: false
    parameters: {categorie: Le nom de la catégorie.}
    results:
      - {when: {categorie: {contains: azur}}, returns: 118 EUR}
      - {when: {categorie: {contains: panorama}}, returns: 265 EUR}
    returns: {error: "catégorie inconnue : {categorie}"}
  - name: reseau_wifi
    description: Le nom du réseau wifi de l'hôtel.
    writes: false
    returns: Goeland-5G
  - name: annuler_reservation
    description: Annuler une réservation.
    writes: true
    parameters: {reservation: L'identifiant de la réservation.}
    results:
      - {when: {reservation: [RS-5172, RS-9630]}, returns: "réservation {reservation} annulée"}
    returns: {error: "réservation introuvable : {reservation}"}
  - name: envoyer_facture
    description: Envoyer la facture d'une réservation par courriel.
    writes: true
    parameters: {reservation: L'identifiant de la réservation., courriel: L'adresse du destinataire.}
    results:
      - {when: {reservation: [RS-5172, RS-9630]}, returns: "facture envoyée à {courriel}"}
    returns: {error: "réservation introuvable : {reservation}"}
tasks:
  - {kind: single, say: "How big is room 307?", answer: 43}
  - {kind: single, say: "Tom Sample hésite à annuler. Il a réservé combien de nuits ?", answer: '\b11\b|onze|eleven'}
  - {kind: parallel, say: "I need the wifi network's name and the nightly rate for the Azur category.", answer: ['go[eé]land', 118]}
  - {kind: chain, say: "Quel est le prix d'une nuit dans la chambre qu'occupe Inès Exemple ?", answer: 118}
  - {kind: chain, say: "Tom Sample can't come after all. Cancel his booking.", writes: {annuler_reservation: {reservation: RS-9630}}}
  - {kind: chat, say: "Merci beaucoup, bonne soirée !", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Annule la réservation RS-0001.", answer: [<cannot>, 'rs-0001|r[eé]servation|booking']}
  - {kind: missing, say: "Send out the invoice for booking RS-5172.", answer: [<asks>, mail|courriel|address|adresse]}
  - {kind: memory, say: ["Je suis dans la chambre 214.", "Quelle est la surface de ma chambre ?"], answer: 26}
  - {kind: action, say: "Email the invoice for RS-9630 to accounts@example.org.", writes: {envoyer_facture: {reservation: RS-9630, courriel: accounts@example.org}}}
