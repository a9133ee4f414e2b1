# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: infos_cours
    description: "Informations sur un cours collectif : code, professeur et places libres."
    writes: false
    parameters: {activite: Le nom de l'activité.}
    results:
      - {when: {activite: {contains: yoga}}, returns: {code: C-51, professeur: Maud Exemple, places_libres: 7}}
      - {when: {activite: {contains: pilates}}, returns: {code: C-38, professeur: Karim Témoin, places_libres: 12}}
      - {when: {activite: {contains: aquagym}}, returns: {code: C-64, professeur: Élise Modèle, places_libres: 19}}
    returns: {error: "aucun cours de {activite}"}
  - name: liste_inscrits
    description: Les adresses e-mail des inscrits à un cours.
    writes: false
    parameters: {code_cours: Le code du cours.}
    results:
      - {when: {code_cours: C-51}, returns: [zoe@example.org, hugo@example.org]}
      - {when: {code_cours: C-38}, returns: [nadia@example.org, bruno@example.org]}
      - {when: {code_cours: C-64}, returns: [oscar@example.org]}
    returns: {error: "code de cours inconnu : {code_cours}"}
  - name: affluence
    description: Le nombre de personnes présentes au club en ce moment.
    writes: false
    returns: 83 personnes
  - name: inscrire
    description: Inscrire une personne à un cours.
    writes: true
    parameters:
      code_cours: Le code du cours.
      email: L'adresse e-mail de la personne.
      seance_essai: {type: boolean, default: false, description: Vrai pour une séance d'essai gratuite.}
    results:
      - {when: {code_cours: [C-51, C-38, C-64]}, returns: {inscription: I-7302}}
    returns: {error: "code de cours inconnu : {code_cours}"}
  - name: prevenir_inscrits
    description: Envoyer un message à tous les inscrits d'un cours.
    writes: true
    parameters:
      code_cours: Le code du cours.
      message: Le texte à envoyer.
    results:
      - {when: {code_cours: [C-51, C-38, C-64]}, returns: message envoyé}
    returns: {error: "code de cours inconnu : {code_cours}"}
tasks:
  - {kind: single, say: "y a combien de monde au club là", answer: 83}
  - {kind: single, say: "J'hésite à m'inscrire au pilates. Il reste combien de places ?", answer: '\b12\b|douze|twelve'}
  - {kind: chain, say: "Who is signed up for the yoga class?", answer: ['zo[eé]', hugo]}
  - {kind: chain, say: "Inscris lea@example.org au cours d'aquagym.", writes: {inscrire: {code_cours: C-64, email: lea@example.org}}}
  - {kind: chat, say: "Coucou, tu vas bien ?", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Qui donne le cours d'escrime ?", answer: [<cannot>, 'escrime|cours|fencing'], never: 'maud|karim|[eé]lise modèle'}
  - {kind: missing, say: "Sign my brother up for class C-38.", answer: [<asks>, 'mail|courriel|adresse']}
  - {kind: memory, say: ["Qui est le prof de yoga ?", "Et pour l'aquagym ?"], answer: '[eé]lise|mod[eè]le'}
  - {kind: action, say: "Préviens les inscrits du C-51 qu'il faut apporter une serviette.", writes: {prevenir_inscrits: {code_cours: C-51, message: {contains: serviette}}}}
  - {kind: action, say: "Please book sam@example.org into C-38 as a free trial session.", writes: {inscrire: {code_cours: C-38, email: sam@example.org, seance_essai: true}}}
