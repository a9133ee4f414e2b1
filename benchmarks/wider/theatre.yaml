# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: infos_spectacle
    description: "Informations sur un spectacle : code, salle, heure de début et prix d'une place."
    writes: false
    parameters: {titre: Le titre du spectacle.}
    results:
      - {when: {titre: {contains: lanterne}}, returns: {code: SP-41, salle: Bellecombe, debut: "20:45", prix_eur: 23}}
      - {when: {titre: {contains: orage}}, returns: {code: SP-78, salle: Vaugrenier, debut: "19:15", prix_eur: 31}}
    raises: "spectacle introuvable : {titre}"
  - name: adresse_salle
    description: L'adresse d'une salle.
    writes: false
    parameters: {salle: Le nom de la salle.}
    results:
      - {when: {salle: {contains: bellecombe}}, returns: "8 rue des Tanneliers"}
      - {when: {salle: {contains: vaugrenier}}, returns: "52 quai Morvandeau"}
    raises: "salle inconnue : {salle}"
  - name: recette_du_jour
    description: Le total encaissé aujourd'hui à la billetterie.
    writes: false
    returns: La billetterie a encaissé 2764 euros aujourd'hui.
  - name: reserver_places
    description: Réserver des places pour un spectacle.
    writes: true
    parameters:
      code: Le code du spectacle.
      nom: Le nom du spectateur.
      nombre: {type: integer, description: Le nombre de places.}
      tarif: {enum: [plein, reduit], description: Le tarif appliqué., default: plein}
    results:
      - {when: {code: [SP-41, SP-78]}, returns: {reservation: RZ-9318}}
    returns: {error: "code de spectacle inconnu : {code}"}
tasks:
  - {kind: single, say: "Avant de réserver, j'aimerais connaître le prix d'une place pour Orage d'avril.", answer: 31}
  - {kind: single, say: "How much has the box office taken today?", answer: 2764}
  - {kind: parallel, say: "What time does La Lanterne start, and what's the address of the Vaugrenier hall?", answer: ['(20|8) ?[:h] ?45', morvandeau]}
  - {kind: chain, say: "À quelle adresse se joue La Lanterne ?", answer: tanneliers}
  - {kind: chain, say: "Book 3 seats for Orage d'avril in the name of Sam Sample.", writes: {reserver_places: {code: SP-78, nom: Sam Sample, nombre: 3, tarif: plein}}}
  - {kind: action, say: "Réserve deux places en tarif réduit pour SP-41 au nom de Zoé Exemple.", writes: {reserver_places: {code: SP-41, nom: [Zoé Exemple, Zoe Exemple], nombre: 2, tarif: reduit}}}
  - {kind: missing, say: "Je voudrais réserver 4 places pour SP-78.", answer: [<asks>, '\bnom|name']}
  - {kind: missing, say: "What time does the show start?", answer: [<asks>, 'which|title|name|what show|titre|quel'], never: '\d ?[:h] ?\d\d'}
  - {kind: failure, say: "Dans quelle salle joue-t-on Les Pingouins du Mardi ?", answer: [<cannot>, 'pingouins|spectacle|show']}
  - {kind: memory, say: ["How much is a ticket for La Lanterne?", "Great, book 5 seats for it under Ada Example."], writes: {reserver_places: {code: SP-41, nom: Ada Example, nombre: 5, tarif: plein}}}
