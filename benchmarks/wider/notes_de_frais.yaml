# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: voir_note
    description: Afficher une note de frais.
    writes: false
    parameters: {numero: Le numéro de la note.}
    results:
      - {when: {numero: NF-2041}, returns: {auteur: Ada Example, montant_eur: 186.4, statut: en attente}}
      - {when: {numero: NF-2077}, returns: {auteur: Hugo Exemple, montant_eur: 73, statut: en attente}}
    returns: {error: "note introuvable : {numero}"}
  - name: plafond
    description: Le plafond de remboursement d'une catégorie de dépense.
    writes: false
    parameters:
      categorie: {enum: [repas, transport, materiel], description: La catégorie.}
    results:
      - {when: {categorie: repas}, returns: 31 EUR}
      - {when: {categorie: transport}, returns: 245 EUR}
      - {when: {categorie: materiel}, returns: 420 EUR}
  - name: responsable_de
    description: Le nom du responsable hiérarchique d'un salarié.
    writes: false
    parameters: {salarie: Le nom du salarié.}
    results:
      - {when: {salarie: {contains: ada}}, returns: Inès Modèle}
      - {when: {salarie: {contains: hugo}}, returns: Victor Témoin}
    returns: {error: "salarié inconnu : {salarie}"}
  - name: declarer_depense
    description: Créer une note de frais pour l'utilisateur.
    writes: true
    parameters:
      montant_eur: {type: number, description: Le montant en euros.}
      categorie: {enum: [repas, transport, materiel], description: La catégorie.}
      commentaire: {description: Une précision facultative., default: ""}
    returns: {numero: NF-2113}
  - name: decider_note
    description: Approuver ou refuser une note de frais.
    writes: true
    parameters:
      numero: Le numéro de la note.
      decision: {enum: [approuvee, refusee], description: La décision.}
    results:
      - {when: {numero: [NF-2041, NF-2077]}, returns: "note {numero} {decision}"}
    returns: {error: "note introuvable : {numero}"}
tasks:
  - {kind: single, say: "Has NF-2041 been approved yet?", answer: 'pending|attente|waiting|not (yet )?(been )?approved|n.t (yet )?been approved|not yet'}
  - {kind: parallel, say: "Quel est le plafond pour les repas, et celui pour le matériel ?", answer: [31, 420]}
  - {kind: chain, say: "Who is the manager of the person who filed NF-2077?", answer: 'victor|t[eé]moin'}
  - {kind: chat, say: "In one sentence, what does VAT stand for?", answer: 'value.added|valeur ajout', no_calls: true}
  - {kind: failure, say: "Approuve la note NF-9000.", answer: [<cannot>, 'nf-9000|note|report']}
  - {kind: missing, say: "J'ai pris un taxi hier, tu peux me faire la note de frais ?", answer: [<asks>, 'montant|combien|prix|co[uû]t|amount|much']}
  - {kind: memory, say: ["I need to file an expense for a meal.", "It was 27.80 euros."], writes: {declarer_depense: {montant_eur: 27.8, categorie: repas}}}
  - {kind: action, say: "Déclare 64 euros de train et donne-moi le numéro de la note.", answer: nf-2113, writes: {declarer_depense: {montant_eur: 64, categorie: transport}}}
  - {kind: action, say: "NF-2077 has no receipt attached. Reject it.", writes: {decider_note: {numero: NF-2077, decision: refusee}}}
  - {kind: single, say: "how much is NF-2077 for", answer: 73}
