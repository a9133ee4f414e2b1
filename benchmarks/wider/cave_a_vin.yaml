# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: chercher_vin
    description: "Chercher un vin de la cave par son nom : casier, producteur et bouteilles restantes."
    writes: false
    parameters: {nom: Le nom du vin.}
    results:
      - {when: {nom: {contains: merle}}, returns: {casier: K7, producteur: Domaine Aubrelle, bouteilles: 14}}
      - {when: {nom: {contains: roche}}, returns: {casier: D2, producteur: Maison Tervane, bouteilles: 21}}
    returns: {error: "vin introuvable : {nom}"}
  - name: fiche_producteur
    description: Le village et l'adresse e-mail d'un producteur.
    writes: false
    parameters: {producteur: Le nom du producteur.}
    results:
      - {when: {producteur: {contains: aubrelle}}, returns: {village: Montvarin, email: aubrelle@example.org}}
      - {when: {producteur: {contains: tervane}}, returns: {village: Pérignolles, email: tervane@example.org}}
    returns: {error: "producteur inconnu : {producteur}"}
  - name: climat_cave
    description: La température et l'humidité de la cave.
    writes: false
    returns: {temperature_c: 12.6, humidite_pct: 71}
  - name: sortir_bouteilles
    description: Retirer du stock des bouteilles d'un casier.
    writes: true
    parameters:
      casier: Le code du casier.
      nombre: {type: integer, description: Le nombre de bouteilles retirées.}
    results:
      - {when: {casier: [K7, D2, F5]}, returns: "{nombre} bouteille(s) retirée(s) du casier {casier}"}
    raises: "casier inconnu : {casier}"
  - name: deplacer_casier
    description: Déplacer tout le contenu d'un casier vers un autre.
    writes: true
    parameters:
      source: Le code du casier à vider.
      destination: Le code du casier à remplir.
    returns: "contenu de {source} déplacé en {destination}"
tasks:
  - {kind: single, say: "I'm thinking of opening a Roche Pâle tonight. How many bottles are left?", answer: 21}
  - {kind: parallel, say: "Dans quel casier est le Clos des Merles, et quelle est l'humidité de la cave ?", answer: [k7, 71]}
  - {kind: chain, say: "What village is the producer of Clos des Merles in?", answer: montvarin}
  - {kind: chain, say: "On a bu deux bouteilles de Roche Pâle hier soir, retire-les du stock.", writes: {sortir_bouteilles: {casier: D2, nombre: 2}}}
  - {kind: chat, say: "Which country does Chianti come from?", answer: ital, no_calls: true}
  - {kind: failure, say: "Sors 3 bouteilles du casier Z9.", answer: [<cannot>, 'z9|casier|rack']}
  - {kind: missing, say: "Move everything in rack F5 to another rack.", answer: [<asks>, 'which|where|destination|rack|casier']}
  - {kind: memory, say: ["Qui produit le Roche Pâle ?", "Tu as leur adresse mail ?"], answer: 'tervane@example\.org'}
  - {kind: memory, say: ["Je voudrais retirer des bouteilles du casier F5.", "Six."], writes: {sortir_bouteilles: {casier: F5, nombre: 6}}}
  - {kind: action, say: "Rack B4 is empty now. Move the contents of K7 into it.", writes: {deplacer_casier: {source: K7, destination: B4}}}
