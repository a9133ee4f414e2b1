# Model-written and model-labelled. Held out: for the final figure only, never for tuning.
tools:
  - name: lookup_tenant
    description: "Look up a tenant: their door fob, parking space and flat's code."
    writes: false
    parameters: {name: The tenant's name.}
    results:
      - {when: {name: {contains: yann}}, returns: {fob: fb582, parking: P-47, flat: AP-11630}}
      - {when: {name: {contains: mia}}, returns: {fob: fb936, parking: S-25, flat: AP-42871}}
    raises: "no tenant is called {name}"
  - name: get_flat
    description: Get a flat's building, monthly rent and months of lease left.
    writes: false
    parameters: {flat: The flat's code.}
    results:
      - {when: {flat: AP-11630}, returns: {building: Juniper, rent_eur: 745, lease_months: 17}}
      - {when: {flat: AP-42871}, returns: {building: Rowan, rent_eur: 980, lease_months: 31}}
    raises: "unknown flat {flat}"
  - name: get_work_order
    description: Read a maintenance work order.
    writes: false
    parameters:
      order: {type: integer, description: The work order's number.}
    results:
      - {when: {order: 7315}, returns: {subject: Leaking tap, contractor: Lena Voskin, status: open}}
      - {when: {order: 7460}, returns: {subject: Broken blind, contractor: Idris Pell, status: scheduled}}
    raises: "work order {order} does not exist"
  - name: boiler_status
    description: Get the fuel level and radiator count of a building's boiler.
    writes: false
    parameters: {building: The building's name.}
    results:
      - {when: {building: {contains: juniper}}, returns: {fuel_percent: 62, radiators: 56}}
      - {when: {building: {contains: rowan}}, returns: {fuel_percent: 19, radiators: 88}}
    raises: "unknown building {building}"
  - name: disable_fob
    description: Disable a door fob.
    writes: true
    parameters: {fob: The fob's code.}
    results:
      - {when: {fob: [fb582, fb936]}, returns: "{fob} is disabled"}
    raises: "no fob {fob}"
  - name: set_work_order_status
    description: Change the status of a work order.
    writes: true
    parameters:
      order: {type: integer, description: The work order's number.}
      status: {enum: [open, scheduled, closed], description: The new status.}
    results:
      - {when: {order: [7315, 7460]}, returns: "work order {order} is now {status}"}
    raises: "work order {order} does not exist"
tasks:
  - {kind: single, say: "Il reste quel niveau de fioul dans la chaudière du bâtiment Juniper ?", answer: 62}
  - {kind: single, say: "Work order 7315 will have to be closed at some point. Who is the contractor on it?", answer: voskin|lena}
  - {kind: parallel, say: "Which parking spaces belong to Yann Example and Mia Sample?", answer: ['p-?47', 's-?25']}
  - {kind: chain, say: "How many months are left on the lease of Mia Sample's flat?", answer: 31}
  - {kind: chain, say: "Yann Example s'est fait voler son badge d'entrée, désactive-le.", writes: {disable_fob: {fob: fb582}}}
  - {kind: chat, say: "Bonsoir, la forme ?", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Quel artisan est chargé de l'ordre de travaux 2958 ?", answer: [<cannot>, 2958|ordre|order]}
  - {kind: missing, say: "Is the boiler about to run out of fuel?", answer: [<asks>, which|name|quel|nom], never: '\d ?%'}
  - {kind: memory, say: ["I'd like a door fob disabled.", "Its code is fb936."], writes: {disable_fob: {fob: fb936}}}
  - {kind: action, say: "Clôture l'ordre de travaux 7460.", writes: {set_work_order_status: {order: 7460, status: closed}}}
