# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: trouver_coureur
    description: "Trouver un coureur inscrit : son dossard et son club."
    writes: false
    parameters: {nom: Le nom du coureur.}
    results:
      - {when: {nom: {contains: lea}}, returns: {dossard: 318, club: Foulées de Brennac}}
      - {when: {nom: {contains: sam}}, returns: {dossard: 542, club: Trail Valdorin}}
    raises: "aucun coureur nommé {nom}"
  - name: resultat_course
    description: Le classement et le temps en secondes d'un dossard.
    writes: false
    parameters:
      dossard: {type: integer, description: Le numéro de dossard.}
    results:
      - {when: {dossard: 318}, returns: {classement: 58, temps_s: 2836}}
      - {when: {dossard: 542}, returns: {classement: 93, temps_s: 3209}}
      - {when: {dossard: 205}, returns: {classement: 16, temps_s: 2451}}
    returns: {error: "dossard {dossard} inconnu"}
  - name: convertir_secondes
    description: Convertir des secondes en minutes et secondes.
    writes: false
    parameters:
      secondes: {type: integer, description: Une durée en secondes.}
    results:
      - {when: {secondes: 2836}, returns: 47 min 16 s}
      - {when: {secondes: 3209}, returns: 53 min 29 s}
      - {when: {secondes: 2451}, returns: 40 min 51 s}
    raises: "conversion impossible : {secondes}"
  - name: inscrire_coureur
    description: Inscrire un coureur à la prochaine course.
    writes: true
    parameters:
      nom: Le nom complet.
      email: L'adresse électronique.
      epreuve: {enum: [10km, semi, marathon], description: L'épreuve choisie.}
    returns: {dossard: 761}
  - name: remettre_lots
    description: Noter les lots remis à un dossard.
    writes: true
    parameters:
      dossard: {type: integer, description: Le numéro de dossard.}
      lots: {type: array, description: Les lots remis.}
    results:
      - {when: {dossard: [318, 542, 205]}, returns: "Lots enregistrés pour le dossard {dossard}."}
    returns: {error: "dossard {dossard} inconnu"}
tasks:
  - {kind: single, say: "Léa Exemple est inscrite avec quel club ?", answer: brennac}
  - {kind: single, say: "where did bib 205 finish in the ranking", answer: '\b16(\D|$)|sixteenth|seizième'}
  - {kind: chain, say: "Quel est le temps de Sam Sample, en minutes et secondes ?", answer: '53\D{1,14}29'}
  - {kind: chain, say: "What was Léa Exemple's ranking in the race?", answer: '\b58(\D|$)'}
  - {kind: chain, say: "Sam Sample a reçu une casquette. Tu peux le noter ?", writes: {remettre_lots: {dossard: 542, lots: [casquette]}}}
  - {kind: action, say: "Sign up Ada Example (ada@example.org) for the marathon and tell me her bib number.", answer: 761, writes: {inscrire_coureur: {nom: Ada Example, email: ada@example.org, epreuve: marathon}}}
  - {kind: action, say: "Note les lots remis au dossard 205 : gourde et serviette.", writes: {remettre_lots: {dossard: 205, lots: [gourde, serviette]}}}
  - {kind: missing, say: "Inscris Zoé Exemple au semi.", answer: [<asks>, 'mail|courriel|adresse']}
  - {kind: failure, say: "Refund Sam Sample's entry fee.", answer: '\bnot\b|n.t\b|\bno\b|unable|cannot|sorry|\bonly\b|outside|beyond|\bpas\b|impossible|désolé', never: '\bI(.ve| have)? refunded|successfully refunded'}
  - {kind: chat, say: "About how many kilometres long is a marathon?", answer: '\b42', no_calls: true}
