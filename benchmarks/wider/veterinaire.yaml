# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: chercher_patient
    description: Chercher un animal de la clinique par son nom.
    writes: false
    parameters: {nom: Le nom de l'animal.}
    results:
      - {when: {nom: {contains: biscotte}}, returns: {dossier: 4127, espece: chat, proprietaire: Léa Exemple}}
      - {when: {nom: {contains: gaspard}}, returns: {dossier: 3558, espece: chien, proprietaire: Sam Sample}}
    raises: "aucun animal nommé {nom}"
  - name: lire_dossier
    description: "Lire un dossier médical : dernier poids, allergie et traitement en cours."
    writes: false
    parameters:
      dossier: {type: integer, description: Le numéro du dossier.}
    results:
      - {when: {dossier: 4127}, returns: {poids_kg: 4.6, allergie: aucune, traitement: Velmarine}}
      - {when: {dossier: 3558}, returns: {poids_kg: 27.3, allergie: poulet, traitement: Dorazex}}
      - {when: {dossier: 2904}, returns: {poids_kg: 1.9, allergie: aucune, traitement: Lapinol}}
    raises: "dossier {dossier} introuvable"
  - name: salle_attente
    description: Les animaux actuellement en salle d'attente.
    writes: false
    returns: [Pistache, Moka, Ulysse]
  - name: enregistrer_poids
    description: Enregistrer une nouvelle pesée dans un dossier.
    writes: true
    parameters:
      dossier: {type: integer, description: Le numéro du dossier.}
      poids_kg: {type: number, description: Le poids en kilogrammes.}
    results:
      - {when: {dossier: [4127, 3558, 2904]}, returns: "pesée enregistrée : {poids_kg} kg"}
    raises: "dossier {dossier} introuvable"
  - name: prendre_rendez_vous
    description: Fixer un rendez-vous pour un animal.
    writes: true
    parameters:
      dossier: {type: integer, description: Le numéro du dossier.}
      date: Le jour, au format AAAA-MM-JJ.
      heure: L'heure, au format HH:MM.
      motif: {enum: [consultation, vaccin, chirurgie], default: consultation, description: Le motif de la visite.}
    results:
      - {when: {dossier: [4127, 3558, 2904]}, returns: {rendez_vous: RV-882}}
    raises: "dossier {dossier} introuvable"
tasks:
  - {kind: single, say: "Il y a qui en salle d'attente ?", answer: [pistache, moka, ulysse]}
  - {kind: single, say: "Quel est le dernier poids enregistré dans le dossier 2904 ?", answer: 1.9}
  - {kind: chain, say: "What treatment is Gaspard on?", answer: dorazex}
  - {kind: chain, say: "Je viens de peser Biscotte : 4,85 kg. Note-le dans son dossier.", writes: {enregistrer_poids: {dossier: 4127, poids_kg: 4.85}}}
  - {kind: chat, say: "Comment appelle-t-on le petit de la chatte ?", answer: chaton|kitten, no_calls: true}
  - {kind: failure, say: "Who is the owner of Nougat?", answer: [<cannot>, 'nougat|animal|pet|patient'], never: 'exemple|sample'}
  - {kind: missing, say: "Prends un rendez-vous de vaccin pour le dossier 3558.", answer: [<asks>, 'date|jour|heure|quand|day|time|when']}
  - {kind: memory, say: ["À qui appartient Gaspard ?", "Il est allergique à quoi ?"], answer: poulet|chicken}
  - {kind: action, say: "Merci de fixer un rendez-vous de vaccin pour le dossier 2904 le 8 avril 2027 à 14h30.", writes: {prendre_rendez_vous: {dossier: 2904, date: 2027-04-08, heure: "14:30", motif: vaccin}}}
  - {kind: action, say: "log 26.5 kg on file 3558", writes: {enregistrer_poids: {dossier: 3558, poids_kg: 26.5}}}
