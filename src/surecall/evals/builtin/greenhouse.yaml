# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: find_crop
    description: Find the bed where a crop grows, and its variety.
    writes: false
    parameters: {crop: Name of the crop.}
    results:
      - {when: {crop: {contains: [tomato, tomate]}}, returns: {bed: B14, variety: Rosalba}}
      - {when: {crop: {contains: basil}}, returns: {bed: C27, variety: Verdello}}
      - {when: {crop: {contains: melon}}, returns: {bed: A09, variety: Solvane}}
    returns: {error: "{crop} is not grown here"}
  - name: read_soil_sensor
    description: Read the soil moisture and pH of a bed.
    writes: false
    parameters: {bed: The bed's code.}
    results:
      - {when: {bed: {contains: B14}}, returns: {moisture_percent: 41, ph: 6.4}}
      - {when: {bed: {contains: C27}}, returns: {moisture_percent: 58, ph: 7.1}}
      - {when: {bed: {contains: A09}}, returns: {moisture_percent: 23, ph: 5.9}}
      - {when: {bed: {contains: D33}}, raises: the sensor does not respond}
    returns: {error: "unknown bed {bed}"}
  - name: seed_stock
    description: Count the seed packets left for a variety.
    writes: false
    parameters: {variety: Name of the variety.}
    results:
      - {when: {variety: {contains: rosalba}}, returns: 36 packets}
      - {when: {variety: {contains: verdello}}, returns: 82 packets}
      - {when: {variety: {contains: solvane}}, returns: 17 packets}
    returns: {error: "unknown variety {variety}"}
  - name: tank_level
    description: Get the litres of water left in the rain tank.
    writes: false
    returns: {litres: 2740}
  - name: water_bed
    description: Start watering a bed.
    writes: true
    parameters:
      bed: The bed's code.
      minutes: {type: integer, description: How long to water.}
    results:
      - {when: {bed: [B14, C27, A09]}, returns: "watering {bed} for {minutes} minutes"}
    returns: {error: "unknown bed {bed}"}
  - name: log_harvest
    description: Record a harvest.
    writes: true
    parameters:
      bed: The bed's code.
      kilograms: {type: number, description: The weight harvested.}
    returns: {entry: H-4418}
tasks:
  - {kind: single, say: "Il reste combien d'eau dans la cuve ?", answer: 2740}
  - {kind: single, say: "I'm wondering whether to water A09. How moist is its soil?", answer: 23}
  - {kind: parallel, say: "Donne-moi le pH des planches B14 et C27.", answer: [6.4, 7.1]}
  - {kind: chain, say: "Quelle est l'humidité du sol là où pousse le basilic ?", answer: 58}
  - {kind: chain, say: "Give the tomatoes 12 minutes of water.", writes: {water_bed: {bed: B14, minutes: 12}}}
  - {kind: chat, say: "Which gas do plants take in for photosynthesis?", answer: carbon|co2, no_calls: true}
  - {kind: failure, say: "What's the soil moisture in bed D33?", answer: ['<cannot>|unresponsive|offline', d33|sensor|capteur], never: '\d ?(%|percent)'}
  - {kind: missing, say: "Note la récolte de la planche C27.", answer: [<asks>, poids|kilo|kg|quantit|combien|weight]}
  - {kind: memory, say: ["Which variety of melon do we grow?", "How many seed packets of it are left?"], answer: 17}
  - {kind: action, say: "On a récolté 7,5 kg sur la planche B14, enregistre-le.", writes: {log_harvest: {bed: B14, kilograms: 7.5}}}
