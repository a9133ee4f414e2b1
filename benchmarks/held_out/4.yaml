# Model-written and model-labelled. Held out: for the final figure only, never for tuning.
tools:
  - name: chercher_inscription
    description: Chercher l'inscription d'un élève du conservatoire par son nom.
    writes: false
    parameters: {nom: Le nom de l'élève.}
    results:
      - {when: {nom: {contains: anais}}, returns: {inscription: EL-4093, cours: 512, absences: 2}}
      - {when: {nom: {contains: max}}, returns: {inscription: EL-7268, cours: 608, absences: 13}}
    returns: {error: "aucune inscription au nom de {nom}"}
  - name: details_cours
    description: "Détails d'un cours : nombre d'élèves et formule."
    writes: false
    parameters:
      numero: {type: integer, description: Le numéro du cours.}
    results:
      - {when: {numero: 512}, returns: {eleves: 22, formule: Prelude}}
      - {when: {numero: 608}, returns: {eleves: 34, formule: Virtuose}}
    returns: {error: "le cours {numero} n'existe pas"}
  - name: tarif_formule
    description: Le prix d'un trimestre dans une formule de cours.
    writes: false
    parameters: {formule: Le nom de la formule.}
    results:
      - {when: {formule: {contains: prelude}}, returns: 174 EUR}
      - {when: {formule: {contains: virtuose}}, returns: 329 EUR}
    returns: {error: "formule inconnue : {formule}"}
  - name: lieu_du_concert
    description: Le lieu du prochain concert des élèves.
    writes: false
    returns: Auditorium Belcastel
  - name: resilier_inscription
    description: Résilier une inscription.
    writes: true
    parameters: {inscription: L'identifiant de l'inscription.}
    results:
      - {when: {inscription: [EL-4093, EL-7268]}, returns: "inscription {inscription} résiliée"}
    returns: {error: "inscription introuvable : {inscription}"}
  - name: envoyer_attestation
    description: Envoyer l'attestation d'une inscription par courriel.
    writes: true
    parameters: {inscription: L'identifiant de l'inscription., courriel: L'adresse du destinataire.}
    results:
      - {when: {inscription: [EL-4093, EL-7268]}, returns: "attestation envoyée à {courriel}"}
    returns: {error: "inscription introuvable : {inscription}"}
tasks:
  - {kind: single, say: "How many pupils are in class 608?", answer: 34}
  - {kind: single, say: "Max Sample songe à résilier. Il a combien d'absences ?", answer: '\b13\b|treize|thirteen'}
  - {kind: parallel, say: "I'd like the venue of the next concert and the price of a term on the Prelude plan.", answer: [belcastel, 174]}
  - {kind: chain, say: "Combien coûte un trimestre du cours que suit Anaïs Exemple ?", answer: 174}
  - {kind: chain, say: "Max Sample is moving abroad. Terminate his enrolment.", writes: {resilier_inscription: {inscription: EL-7268}}}
  - {kind: chat, say: "Parfait, merci et à demain !", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Résilie l'inscription EL-0002.", answer: [<cannot>, el-0002|inscription|enrol]}
  - {kind: missing, say: "Send off the certificate for enrolment EL-4093.", answer: [<asks>, mail|courriel|address|adresse]}
  - {kind: memory, say: ["J'enseigne dans le cours 512.", "Combien y a-t-il d'élèves dans mon cours ?"], answer: 22}
  - {kind: action, say: "Mail the certificate for EL-7268 to parents@example.net.", writes: {envoyer_attestation: {inscription: EL-7268, courriel: parents@example.net}}}
