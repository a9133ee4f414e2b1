# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: etat_piste
    description: "État d'une piste de ski : hauteur de neige et remontée qui la dessert."
    writes: false
    parameters: {piste: Le nom de la piste.}
    results:
      - {when: {piste: {contains: marmotte}}, returns: {neige_cm: 74, remontee: Grand Replat, ouverte: true}}
      - {when: {piste: {contains: chamois}}, returns: {neige_cm: 128, remontee: Aiguillon, ouverte: true}}
    returns: {error: "piste inconnue : {piste}"}
  - name: attente_remontee
    description: Le temps d'attente à une remontée mécanique.
    writes: false
    parameters: {remontee: Le nom de la remontée.}
    results:
      - {when: {remontee: {contains: replat}}, returns: "Environ 13 minutes d'attente."}
      - {when: {remontee: {contains: aiguillon}}, returns: "Environ 26 minutes d'attente."}
    raises: "remontée inconnue : {remontee}"
  - name: prix_forfait
    description: Calculer le prix d'un forfait.
    writes: false
    parameters:
      jours: {type: integer, description: La durée en jours.}
      categorie: {enum: [adulte, enfant], description: La catégorie du skieur., default: adulte}
    results:
      - {when: {jours: 3, categorie: enfant}, returns: 87 €}
      - {when: {jours: 6, categorie: enfant}, returns: 162 €}
      - {when: {jours: 3}, returns: 129 €}
      - {when: {jours: 6}, returns: 243 €}
    raises: "pas de forfait de {jours} jours"
  - name: reserver_cours
    description: Réserver un cours particulier de ski.
    writes: true
    parameters:
      eleve: Le nom de l'élève.
      date: Le jour, au format AAAA-MM-JJ.
      heure: L'heure de début, au format HH:MM.
    returns: {reservation: CS-4470, moniteur: Noé Modèle}
  - name: regler_ouverture_piste
    description: Ouvrir ou fermer une piste.
    writes: true
    parameters:
      piste: Le nom de la piste.
      ouverte: {type: boolean, description: "Vrai pour ouvrir, faux pour fermer."}
    results:
      - {when: {piste: {contains: marmotte}}, returns: {piste: Marmotte, ouverte: "{ouverte}"}}
      - {when: {piste: {contains: chamois}}, returns: {piste: Chamois, ouverte: "{ouverte}"}}
    raises: "piste inconnue : {piste}"
tasks:
  - {kind: single, say: "C'est combien, un forfait enfant de six jours ?", answer: 162}
  - {kind: parallel, say: "How much snow is there on the Marmotte and Chamois runs?", answer: [74, 128]}
  - {kind: chain, say: "Il y a combien d'attente à la remontée qui dessert la piste Chamois ?", answer: 26}
  - {kind: action, say: "Il y a du verglas sur la piste Marmotte. Ferme-la.", writes: {regler_ouverture_piste: {piste: {contains: marmotte}, ouverte: false}}}
  - {kind: action, say: "Could you book a lesson for Ada Example on 9 February 2027 at 2:30 pm?", writes: {reserver_cours: {eleve: Ada Example, date: 2027-02-09, heure: "14:30"}}}
  - {kind: missing, say: "Réserve un cours pour Sam Sample le 12 janvier 2027.", answer: [<asks>, 'heure|horaire|time']}
  - {kind: failure, say: "y a combien de neige sur la piste Yéti ?", answer: [<cannot>, 'y[eé]ti|piste'], never: '\d+ ?cm'}
  - {kind: memory, say: ["How much is a 3-day adult pass?", "And for a child?"], answer: 87}
  - {kind: memory, say: ["Je voudrais un cours le 2027-03-04 à 10:15.", "C'est pour Tom Exemple."], writes: {reserver_cours: {eleve: Tom Exemple, date: 2027-03-04, heure: "10:15"}}}
  - {kind: chat, say: "En une phrase, pourquoi porte-t-on un casque au ski ?", answer: 'prot[eéè]|tête|choc|blessure|head', no_calls: true}
