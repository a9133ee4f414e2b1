# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: find_job
    description: Find a client's current translation job.
    writes: false
    parameters: {client: The client's name.}
    results:
      - {when: {client: {contains: cleo}}, returns: {job: 7314, document: patent}}
      - {when: {client: {contains: bruno}}, returns: {job: 5862, document: birth certificate}}
    returns: {error: "no job for {client}"}
  - name: get_job
    description: Get a job's word count, target language and translator.
    writes: false
    parameters:
      job: {type: integer, description: The job's number.}
    results:
      - {when: {job: 7314}, returns: {words: 9450, language: Finnish, translator: Tuula Sample}}
      - {when: {job: 5862}, returns: {words: 380, language: Polish, translator: Witold Example}}
    raises: "job {job} does not exist"
  - name: translator_profile
    description: Get a translator's hourly rate and the town they work from.
    writes: false
    parameters: {translator: The translator's name.}
    results:
      - {when: {translator: {contains: tuula}}, returns: {hourly_rate_eur: 67, town: Kelvasto}}
      - {when: {translator: {contains: witold}}, returns: {hourly_rate_eur: 54, town: Brenowo}}
    raises: "no translator called {translator}"
  - name: certification_fee
    description: Get the agency's fee for certifying a translation.
    writes: false
    returns: 46 EUR
  - name: set_job_stage
    description: Move a job to another stage.
    writes: true
    parameters:
      job: {type: integer, description: The job's number.}
      stage: {enum: [translating, proofreading, delivered], description: The new stage.}
    results:
      - {when: {job: [7314, 5862]}, returns: "job {job} is now at the stage {stage}"}
    raises: "job {job} does not exist"
  - name: add_client
    description: Open an account for a new client.
    writes: true
    parameters: {name: Full name., email: Email address.}
    returns: {account: AC-20687}
tasks:
  - {kind: single, say: "Le dossier 7314 n'est pas encore livré. Il compte combien de mots ?", answer: 9450}
  - {kind: single, say: "which town does our translator witold example work from?", answer: brenowo}
  - {kind: parallel, say: "Entre nos traducteurs Tuula Sample et Witold Example, quel est le tarif horaire de chacun ?", answer: [67, 54]}
  - {kind: chain, say: "Our client Cléo Exemple is worried about the cost. What does the translator on her job charge per hour?", answer: 67}
  - {kind: chain, say: "La traduction commandée par Bruno Sample part vers quelle langue ?", answer: polonais|polish}
  - {kind: chat, say: "Thanks, you've saved my afternoon.", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Fais passer le dossier 1209 en relecture.", answer: [<cannot>, 1209|dossier|job]}
  - {kind: missing, say: "We have a new client, Elio Sample. Open an account for him.", answer: [<asks>, mail|courriel|address|adresse]}
  - {kind: missing, say: "J'aurais besoin du nombre de mots d'un dossier.", answer: [<asks>, 'num[eé]ro|quel|client|identifiant|r[eé]f[eé]rence|which|number']}
  - {kind: memory, say: ["Please move a job to proofreading.", "Number 5862."], writes: {set_job_stage: {job: 5862, stage: proofreading}}}
  - kind: action
    say: "Crée un compte client pour Anaïs Exemple (anais@example.org) et donne-moi la référence du compte."
    answer: "20687"
    writes: {add_client: {name: Anaïs Exemple, email: anais@example.org}}
