# Model-written and model-labelled. Each task turns on a detail of a parameter: its format, a code, or an optional choice.
tools:
  - name: ferry_fare
    description: The price of a ferry crossing to an island.
    writes: false
    parameters:
      island: The island.
      vehicle: {enum: [none, bicycle, motorcycle, truck], description: What the passenger brings on board., default: none}
    results:
      - {when: {vehicle: bicycle}, returns: {fare_eur: 23}}
      - {when: {vehicle: motorcycle}, returns: {fare_eur: 41}}
      - {when: {vehicle: truck}, returns: {fare_eur: 188}}
    returns: {fare_eur: 17}
  - name: pollen_level
    description: Today's pollen count in a town.
    writes: false
    parameters:
      town: "The town and its country, as in 'Lyon, France' or 'Graz, Austria'."
    results:
      - {when: {town: {contains: portugal}}, returns: {grains: 64}}
      - {when: {town: {contains: [norway, norvege]}}, returns: {grains: 37}}
    returns: {grains: 5}
  - name: customs_duty
    description: The customs duty on a parcel sent to a country.
    writes: false
    parameters:
      country: "The two-letter ISO code of the country, such as FR."
    results:
      - {when: {country: JP}, returns: {duty_percent: 13}}
      - {when: {country: BR}, returns: {duty_percent: 58}}
    returns: {duty_percent: 2}
  - name: count_seedlings
    description: Count the seedlings of a plant in the nursery.
    writes: false
    parameters:
      plant: The plant.
      bed_id: {type: integer, description: "Only in this bed: 1 is the orchard, 2 the terrace, 3 the cold frame.", default: 0}
    results:
      - {when: {bed_id: 1}, returns: {seedlings: 46}}
      - {when: {bed_id: 2}, returns: {seedlings: 72}}
      - {when: {bed_id: 3}, returns: {seedlings: 29}}
    returns: {seedlings: 147}
  - name: summit_height
    description: The height of a mountain.
    writes: false
    parameters:
      mountain: The mountain.
      unit: {enum: [metres, feet], description: The unit of the answer., default: metres}
    results:
      - {when: {unit: feet}, returns: {height: 9121}}
    returns: {height: 2780}
tasks:
  - {kind: single, say: "How much is the ferry to Skarvoy?", answer: '17'}
  - {kind: single, say: "how much is the ferry to Skarvoy with my bike", answer: '23'}
  - {kind: single, say: "What does the ferry to Skarvoy cost for a lorry?", answer: '188'}
  - {kind: single, say: "Combien coûte le ferry pour Skarvoy avec ma moto ?", answer: '41'}
  - {kind: single, say: "我想带自行车坐渡轮去Skarvoy岛，票价是多少？", answer: '23'}
  - {kind: single, say: "What is the ferry fare to Skarvoy for my grandmother, who is coming by train?", answer: '17'}
  - {kind: single, say: "What's the pollen count in Porto today?", answer: '64'}
  - {kind: single, say: "Y a-t-il beaucoup de pollen à Bergen aujourd'hui ?", answer: '37'}
  - {kind: single, say: "What customs duty is due on a parcel to Japan?", answer: '13'}
  - {kind: single, say: "Quels droits de douane pour un colis vers le Brésil ?", answer: '58'}
  - {kind: single, say: "How many basil seedlings are on the terrace?", answer: '72'}
  - {kind: single, say: "count the leek seedlings in the cold frame", answer: '29'}
  - {kind: single, say: "How many tomato seedlings do we have?", answer: '147'}
  - {kind: single, say: "How high is Mount Orvel?", answer: '2[ ,]?780'}
  - {kind: single, say: "Wie hoch ist der Berg Orvel in Fuß?", answer: '9[ ,.]?121'}
  - {kind: single, say: "Orvel山の高さをフィートで教えてください。", answer: '9[ ,]?121'}
