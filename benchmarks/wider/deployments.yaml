# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: service_status
    description: Get a service's running version, number of replicas and owning team.
    writes: false
    parameters: {service: Name of the service.}
    results:
      - {when: {service: {contains: checkout}}, returns: {version: 4.12.7, replicas: 6, team: Kestrel}}
      - {when: {service: {contains: mailer}}, returns: {version: 2.9.3, replicas: 14, team: Osprey}}
      - {when: {service: {contains: thumbnailer}}, returns: {version: 0.31.5, replicas: 3, team: Osprey}}
    raises: "service not found: {service}"
  - name: on_call
    description: Get the engineer on call for a team.
    writes: false
    parameters: {team: Name of the team.}
    results:
      - {when: {team: {contains: kestrel}}, returns: Nora Placeholder}
      - {when: {team: {contains: osprey}}, returns: Theo Specimen}
    raises: "team not found: {team}"
  - name: latest_build
    description: Get the most recent build of a service.
    writes: false
    parameters: {service: Name of the service.}
    results:
      - {when: {service: {contains: checkout}}, returns: {build_id: 8841, result: passed, duration_s: 317}}
      - {when: {service: {contains: mailer}}, returns: {build_id: 8796, result: passed, duration_s: 142}}
      - {when: {service: {contains: thumbnailer}}, returns: {build_id: 8810, result: passed, duration_s: 268}}
    raises: "service not found: {service}"
  - name: deploy_build
    description: Deploy a build to an environment.
    writes: true
    parameters:
      build_id: {type: integer, description: The build's id.}
      environment: {enum: [dev, staging, production], description: Where to deploy.}
    results:
      - {when: {build_id: [8841, 8796, 8810]}, returns: "build {build_id} is live on {environment}"}
    raises: "build {build_id} not found"
  - name: scale_service
    description: Change the number of replicas of a service.
    writes: true
    parameters:
      service: Name of the service.
      replicas: {type: integer, description: The new number of replicas.}
    results:
      - {when: {service: [checkout, mailer, thumbnailer]}, returns: {service: "{service}", scaled: true}}
    raises: "service not found: {service}"
tasks:
  - {kind: single, say: "Which version of checkout is deployed at the moment?", answer: '4\.12\.7'}
  - {kind: single, say: "Qui est d'astreinte dans l'équipe Osprey ?", answer: theo|théo|specimen}
  - {kind: parallel, say: "How many replicas does mailer have, and how many seconds did the last checkout build take?", answer: [14, 317]}
  - {kind: chain, say: "checkout is acting up, who's on call for the team that owns it?", answer: nora|placeholder}
  - {kind: chain, say: "Deploy the latest build of mailer to staging.", writes: {deploy_build: {build_id: 8796, environment: staging}}}
  - {kind: chat, say: "Briefly, what does it mean to roll back a deployment?", answer: 'previous|earlier|prior|revert|undo|older|last|précédent', no_calls: true}
  - {kind: failure, say: "deploy build 1203 to dev", answer: [<cannot>, '1203|build']}
  - {kind: missing, say: "Can you scale up thumbnailer?", answer: [<asks>, 'replica|how many|number|combien']}
  - {kind: memory, say: ["Combien de réplicas a le service thumbnailer ?", "Passe-le à 5."], writes: {scale_service: {service: thumbnailer, replicas: 5}}}
  - {kind: action, say: "Build 8841 passed QA. Ship it to production.", writes: {deploy_build: {build_id: 8841, environment: production}}}
