# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: depot_du_client
    description: "Retrouver le dépôt d'un client au pressing : numéro du bon et vêtement."
    writes: false
    parameters: {client: Le nom du client.}
    results:
      - {when: {client: {contains: maud}}, returns: {bon: BN-3816, vetement: manteau}}
      - {when: {client: {contains: yanis}}, returns: {bon: BN-7259, vetement: costume}}
    returns: {error: "aucun dépôt au nom de {client}"}
  - name: suivi_bon
    description: "Suivi d'un bon de dépôt : formule de nettoyage et numéro du cintre."
    writes: false
    parameters: {bon: Le numéro du bon.}
    results:
      - {when: {bon: BN-3816}, returns: {formule: Opaline, cintre: 462}}
      - {when: {bon: BN-7259}, returns: {formule: Mistral, cintre: 193}}
    raises: "bon inconnu : {bon}"
  - name: tarif_formule
    description: Prix et durée d'une formule de nettoyage.
    writes: false
    parameters: {formule: Le nom de la formule.}
    results:
      - {when: {formule: {contains: opaline}}, returns: {prix_eur: 38, duree_minutes: 55}}
      - {when: {formule: {contains: mistral}}, returns: {prix_eur: 21.5, duree_minutes: 44}}
    returns: {error: "formule inconnue : {formule}"}
  - name: retoucheuse_du_jour
    description: Le nom de la personne qui fait les retouches aujourd'hui.
    writes: false
    returns: Odile Exemple
  - name: marquer_retire
    description: Marquer un dépôt comme retiré par le client.
    writes: true
    parameters: {bon: Le numéro du bon.}
    results:
      - {when: {bon: [BN-3816, BN-7259]}, returns: "dépôt {bon} marqué comme retiré"}
    raises: "bon inconnu : {bon}"
  - name: envoyer_recu
    description: Envoyer le reçu d'un bon de dépôt par courriel.
    writes: true
    parameters: {bon: Le numéro du bon., courriel: L'adresse du destinataire.}
    results:
      - {when: {bon: [BN-3816, BN-7259]}, returns: "reçu de {bon} envoyé à {courriel}"}
    returns: {error: "bon inconnu : {bon}"}
tasks:
  - {kind: single, say: "Someone at the counter needs a hem taken up. Who's doing alterations today?", answer: odile}
  - {kind: single, say: "Le bon BN-7259 ne sera retiré que samedi. Sur quel cintre est-il rangé ?", answer: 193}
  - {kind: parallel, say: "Opaline et Mistral, ça revient à combien chacune, comme formule ?", answer: [38, 21.5]}
  - {kind: chain, say: "What's the price of the cleaning package that Maud Exemple's drop-off is getting?", answer: 38}
  - {kind: chain, say: "yanis sample vient de repartir avec son costume, marque son dépôt comme retiré", writes: {marquer_retire: {bon: BN-7259}}}
  - {kind: failure, say: "Mark slip BN-1100 as collected.", answer: ['<cannot>|unknown|inconnu|recogni[sz]', 'bn-?1100|slip|ticket|\bbon\b']}
  - {kind: missing, say: "Mon vêtement est sur quel cintre ?", answer: [<asks>, '\bnom\b|\bbon\b|num[eé]ro|name|number']}
  - {kind: missing, say: "The customer wants the receipt for BN-3816 by email. Can you send it?", answer: [<asks>, mail|courriel|address|adresse]}
  - {kind: memory, say: ["Envoie un reçu à maud@example.org.", "C'est pour le bon BN-3816."], writes: {envoyer_recu: {bon: BN-3816, courriel: maud@example.org}}}
  - {kind: memory, say: ["I always go for the Mistral package.", "Remind me how many minutes it takes?"], answer: 44}
  - {kind: action, say: "yanis@example.org is waiting for the receipt for BN-7259, so go ahead and send it there.", writes: {envoyer_recu: {bon: BN-7259, courriel: yanis@example.org}}}
