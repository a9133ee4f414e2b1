# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: read_room
    description: Read a room's sensors.
    writes: false
    parameters: {room: Name of the room.}
    results:
      - {when: {room: {contains: kitchen}}, returns: {temp_c: 21.4, co2_ppm: 640}}
      - {when: {room: {contains: bedroom}}, returns: {temp_c: 17.8, co2_ppm: 910}}
      - {when: {room: {contains: office}}, returns: {temp_c: 23.1, co2_ppm: 1180}}
    returns: {error: "no sensor in {room}"}
  - name: last_motion
    description: Tell in which room movement was last detected.
    writes: false
    returns: {room: office, minutes_ago: 6}
  - name: list_devices
    description: List the smart plugs, with their ids and whether they are on.
    writes: false
    returns:
      - {id: plug-14, name: coffee machine, powered: false}
      - {id: plug-27, name: aquarium pump, powered: true}
      - {id: plug-31, name: desk fan, powered: true}
  - name: switch_plug
    description: Turn a smart plug on or off.
    writes: true
    parameters:
      plug_id: The plug's id.
      powered: {type: boolean, description: "True for on, false for off."}
    results:
      - {when: {plug_id: [plug-14, plug-27, plug-31]}, returns: ok}
    returns: {error: "no plug has the id {plug_id}"}
  - name: set_thermostat
    description: Set the target temperature of a room.
    writes: true
    parameters:
      room: {enum: [kitchen, bedroom, office], description: The room.}
      target_c: {type: number, description: The target in degrees Celsius.}
    returns: "{room} set to {target_c} C"
tasks:
  - {kind: single, say: "Did I leave the coffee machine on?", answer: '\boff\b|\bno\b|\bnot\b|n.t\b|éteint|\bnon\b', never: <excuse>}
  - {kind: parallel, say: "Give me the CO2 level in the kitchen and the temperature in the bedroom.", answer: [640, 17.8]}
  - {kind: chain, say: "Quelle température fait-il dans la pièce où on a détecté le dernier mouvement ?", answer: 23.1}
  - {kind: chain, say: "turn off the desk fan", writes: {switch_plug: {plug_id: plug-31, powered: false}}}
  - {kind: chat, say: "Merci beaucoup, bonne soirée !", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Switch on plug-88.", answer: [<cannot>, 'plug|prise']}
  - {kind: missing, say: "Change the thermostat in the bedroom, please.", answer: [<asks>, 'temp|degr|target|warm']}
  - {kind: memory, say: ["How warm is the office?", "Set it to 20 degrees."], writes: {set_thermostat: {room: office, target_c: 20}}}
  - {kind: memory, say: ["I'm working from the kitchen today.", "What's the CO2 level in here?"], answer: 640}
  - {kind: action, say: "J'ai froid. Règle la chambre sur 19,5 degrés.", writes: {set_thermostat: {room: bedroom, target_c: 19.5}}}
