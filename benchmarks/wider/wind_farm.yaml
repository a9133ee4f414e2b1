# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: find_technician
    description: "Find a technician: their badge and the turbine they are assigned to."
    writes: false
    parameters: {name: The technician's name.}
    results:
      - {when: {name: {contains: iris}}, returns: {badge: BG-508, turbine: WT-16}}
      - {when: {name: {contains: karim}}, returns: {badge: BG-774, turbine: WT-42}}
    raises: "no technician called {name}"
  - name: turbine_status
    description: Get a turbine's current power output and its model.
    writes: false
    parameters: {turbine: The turbine's code.}
    results:
      - {when: {turbine: {contains: WT-16}}, returns: {output_kw: 1870, model: Skarven}}
      - {when: {turbine: {contains: WT-42}}, returns: {output_kw: 640, model: Halcyra}}
      - {when: {turbine: {contains: WT-29}}, returns: {output_kw: 2315, model: Skarven}}
      - {when: {turbine: {contains: WT-85}}, raises: the data link timed out}
    returns: {error: "unknown turbine {turbine}"}
  - name: model_specs
    description: Get the blade length and tower height of a turbine model.
    writes: false
    parameters: {model: Name of the model.}
    results:
      - {when: {model: {contains: skarven}}, returns: {blade_length_m: 63, tower_height_m: 112}}
      - {when: {model: {contains: halcyra}}, returns: {blade_length_m: 49, tower_height_m: 87}}
    returns: {error: "unknown model {model}"}
  - name: battery_charge
    description: Get the charge of the site's storage battery.
    writes: false
    returns: {charge_percent: 71}
  - name: stop_turbine
    description: Stop a turbine.
    writes: true
    parameters: {turbine: The turbine's code.}
    results:
      - {when: {turbine: [WT-16, WT-42, WT-29]}, returns: "{turbine} is stopped"}
    raises: "unknown turbine {turbine}"
  - name: cap_output
    description: Limit a turbine's power output.
    writes: true
    parameters:
      turbine: The turbine's code.
      kilowatts: {type: integer, description: The highest output allowed.}
    results:
      - {when: {turbine: [WT-16, WT-42, WT-29]}, returns: "{turbine} is capped at {kilowatts} kW"}
    raises: "unknown turbine {turbine}"
tasks:
  - {kind: single, say: "La batterie du site est chargée à combien ?", answer: 71}
  - {kind: single, say: "The neighbours keep asking us to stop WT-29. How many kW is it producing, exactly?", answer: 2315}
  - {kind: parallel, say: "For the shift report I need Iris Example's badge, plus the battery charge.", answer: ['bg.?508|\b508\b', 71]}
  - {kind: chain, say: "Les pales de l'éolienne dont s'occupe Karim Sample mesurent combien ?", answer: 49}
  - {kind: chain, say: "Iris Example is about to climb her turbine. Shut it down for her.", writes: {stop_turbine: {turbine: WT-16}}}
  - {kind: chat, say: "Nickel, tu m'as bien aidé. À demain !", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Give me the current output of WT-85.", answer: ['<cannot>|timed? ?out|offline|unavailable', 'wt.?85|turbine|link|[eé]olienne'], never: '\d ?(kw|kilowatt)'}
  - {kind: missing, say: "Limite la puissance de la WT-42.", answer: [<asks>, 'kw|kilowatt|puissance|valeur|combien|limit|output']}
  - {kind: memory, say: ["How tall is the tower on the Skarven model?", "Same question for the Halcyra."], answer: 87}
  - {kind: memory, say: ["Combien produit la WT-16 en ce moment ?", "C'est trop, plafonne-la à 1200 kW."], writes: {cap_output: {turbine: WT-16, kilowatts: 1200}}}
  - {kind: action, say: "Le réseau est saturé. Bride la WT-29 à 900 kW.", writes: {cap_output: {turbine: WT-29, kilowatts: 900}}}
