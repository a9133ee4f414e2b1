# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: trouver_eleve
    description: "Trouver un élève par son nom : matricule et classe."
    writes: false
    parameters: {nom: Le nom de l'élève.}
    results:
      - {when: {nom: {contains: zoe}}, returns: {matricule: E-3106, classe: 4B}}
      - {when: {nom: {contains: hugo}}, returns: {matricule: E-2871, classe: 5A}}
    raises: "élève introuvable : {nom}"
  - name: infos_classe
    description: Le professeur principal et l'effectif d'une classe.
    writes: false
    parameters: {classe: Le nom de la classe.}
    results:
      - {when: {classe: 4B}, returns: {professeur_principal: Odile Témoin, effectif: 26}}
      - {when: {classe: 5A}, returns: {professeur_principal: Marc Modèle, effectif: 29}}
    raises: "classe inconnue : {classe}"
  - name: compter_absences
    description: Le nombre d'absences d'un élève depuis la rentrée.
    writes: false
    parameters: {matricule: Le matricule de l'élève.}
    results:
      - {when: {matricule: E-3106}, returns: 11 absences}
      - {when: {matricule: E-2871}, returns: 17 absences}
      - {when: {matricule: E-1549}, returns: 23 absences}
    raises: "matricule inconnu : {matricule}"
  - name: menu_cantine
    description: Le menu du jour à la cantine.
    writes: false
    returns: [velouté de potiron, lasagnes, clafoutis]
  - name: saisir_note
    description: Saisir une note pour un élève.
    writes: true
    parameters:
      matricule: Le matricule de l'élève.
      matiere: {enum: [maths, francais, histoire, anglais], description: La matière.}
      note: {type: number, description: La note sur 20.}
      coefficient: {type: integer, default: 1, description: Le poids de la note dans la moyenne.}
    results:
      - {when: {matricule: [E-3106, E-2871, E-1549]}, returns: note enregistrée}
    raises: "matricule inconnu : {matricule}"
  - name: signaler_absence
    description: Enregistrer l'absence d'un élève.
    writes: true
    parameters:
      matricule: Le matricule de l'élève.
      date: Le jour de l'absence, au format AAAA-MM-JJ.
      justifiee: {type: boolean, default: false, description: Vrai si l'absence est justifiée.}
    results:
      - {when: {matricule: [E-3106, E-2871, E-1549]}, returns: {absence: AB-940}}
    raises: "matricule inconnu : {matricule}"
tasks:
  - {kind: single, say: "on mange quoi à la cantine", answer: lasagn}
  - {kind: single, say: "How many absences have been recorded for student E-1549?", answer: 23}
  - {kind: parallel, say: "Combien y a-t-il d'élèves en 4B, et combien en 5A ?", answer: [26, 29]}
  - {kind: chain, say: "Qui est le professeur principal de Hugo Exemple ?", answer: 'marc|mod[eè]le'}
  - {kind: chain, say: "Zoé Exemple a eu 15,5 en histoire. Saisis sa note.", writes: {saisir_note: {matricule: E-3106, matiere: histoire, note: 15.5}}}
  - {kind: chat, say: "Qui a écrit Germinal ?", answer: zola, no_calls: true}
  - {kind: failure, say: "Which class is Tom Sample in?", answer: [<cannot>, 'tom|student|pupil|élève'], never: '\b(4b|5a)\b'}
  - {kind: missing, say: "Ajoute une note de maths à l'élève E-2871.", answer: [<asks>, 'note|combien|grade|mark']}
  - {kind: memory, say: ["What class is Hugo Exemple in?", "How many times has he been absent?"], answer: 17}
  - {kind: action, say: "E-1549 était absent le 18 janvier 2027, avec un justificatif. Peux-tu l'enregistrer ?", writes: {signaler_absence: {matricule: E-1549, date: 2027-01-18, justifiee: true}}}
