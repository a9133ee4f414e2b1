# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: hive_info
    description: Look up a beehive by its name. Gives its id, its site and its weight in kilograms.
    writes: false
    parameters: {name: The hive's name.}
    results:
      - {when: {name: {contains: clover}}, returns: {hive_id: hv_52, site: Larkfield, weight_kg: 38.5}}
      - {when: {name: {contains: thistle}}, returns: {hive_id: hv_67, site: Millbrook, weight_kg: 46}}
    returns: {error: "no hive named {name}"}
  - name: plants_in_bloom
    description: List the plants now in bloom around a site.
    writes: false
    parameters: {site: Name of the site.}
    results:
      - {when: {site: {contains: larkfield}}, returns: [phacelia, acacia]}
      - {when: {site: {contains: millbrook}}, returns: [sainfoin, colza]}
    returns: {error: "unknown site: {site}"}
  - name: kg_to_pounds
    description: Convert kilograms to pounds.
    writes: false
    parameters:
      kg: {type: number, description: A weight in kilograms.}
    results:
      - {when: {kg: 38.5}, returns: 84.9 lb}
      - {when: {kg: 46}, returns: 101.4 lb}
      - {when: {kg: 17}, returns: 37.5 lb}
    raises: "could not convert {kg}"
  - name: add_hive_note
    description: Add a note to a hive's logbook.
    writes: true
    parameters:
      hive_id: The hive's id.
      text: The text of the note.
    results:
      - {when: {hive_id: [hv_52, hv_67]}, returns: Note saved.}
    raises: "no hive has the id {hive_id}"
  - name: schedule_inspection
    description: Schedule an inspection of a hive.
    writes: true
    parameters:
      hive_id: The hive's id.
      date: "The day, as YYYY-MM-DD."
    results:
      - {when: {hive_id: [hv_52, hv_67]}, returns: {scheduled: true, date: "{date}"}}
    raises: "no hive has the id {hive_id}"
tasks:
  - {kind: single, say: "what's 17 kg in pounds", answer: '37[.,][45]'}
  - {kind: parallel, say: "How heavy are the hives Clover and Thistle, in kilos?", answer: [38.5, 46]}
  - {kind: chain, say: "What does the hive Thistle weigh in pounds?", answer: '\b101'}
  - {kind: chain, say: "Qu'est-ce qui est en fleurs autour de la ruche Clover ?", answer: ['phac[eé]li', acacia]}
  - {kind: action, say: "Add a note to hv_67 saying that the entrance board is cracked.", writes: {add_hive_note: {hive_id: hv_67, text: {contains: crack}}}}
  - {kind: action, say: "Programme une inspection de la ruche hv_52 le 14 mai 2027, s'il te plaît.", writes: {schedule_inspection: {hive_id: hv_52, date: 2027-05-14}}}
  - {kind: missing, say: "Schedule an inspection for hv_67.", answer: [<asks>, 'date|\bday|when|jour|quand']}
  - {kind: failure, say: "Sell the hive Clover to Sam Sample for 180 euros.", answer: '\bnot\b|n.t\b|\bno\b|unable|cannot|sorry|\bonly\b|outside|beyond|\bpas\b|impossible|désolé', never: '\bI(.ve| have)? sold|successfully sold'}
  - {kind: memory, say: ["My bees are at the Millbrook site.", "What's in bloom there at the moment?"], answer: [sainfoin, 'colza|rape|canola']}
  - {kind: chat, say: "In one sentence, why do beekeepers inspect their hives?", answer: 'health|disease|queen|pest|colon|santé', no_calls: true}
