# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: track_parcel
    description: Get the status, current depot and weight of a parcel.
    writes: false
    parameters: {tracking_number: The parcel's tracking number.}
    results:
      - {when: {tracking_number: PX48213}, returns: {status: in transit, depot: Marlow Cross, weight_kg: 3.4}}
      - {when: {tracking_number: PX77105}, returns: {status: held, depot: Fenwick, weight_kg: 11.8}}
      - {when: {tracking_number: PX30962}, returns: {status: sorting, depot: Oakhaven, weight_kg: 0.7}}
    returns: {error: "no parcel with number {tracking_number}"}
  - name: find_shipment
    description: Find the shipment on its way to a recipient.
    writes: false
    parameters: {recipient: Full name of the recipient.}
    results:
      - {when: {recipient: {contains: ada}}, returns: {tracking_number: PX48213, sender: Norvik Tools}}
      - {when: {recipient: {contains: sam}}, returns: {tracking_number: PX30962, sender: Pellam Prints}}
    returns: {error: "no shipment for {recipient}"}
  - name: depot_info
    description: Get a depot's closing time and number of pickup lockers.
    writes: false
    parameters: {depot: Name of the depot.}
    results:
      - {when: {depot: {contains: marlow}}, returns: {closes_at: "18:45", lockers: 64}}
      - {when: {depot: {contains: fenwick}}, returns: {closes_at: "19:20", lockers: 38}}
      - {when: {depot: {contains: oakhaven}}, returns: {closes_at: "17:10", lockers: 92}}
    returns: {error: "unknown depot: {depot}"}
  - name: shipping_quote
    description: Get the price of sending a standard box between two towns.
    writes: false
    parameters:
      origin: The town it leaves from.
      destination: The town it goes to.
    results:
      - {when: {origin: {contains: lille}, destination: {contains: porto}}, returns: 23.60 EUR}
      - {when: {origin: {contains: porto}, destination: {contains: lille}}, returns: 19.15 EUR}
    returns: {error: "no service from {origin} to {destination}"}
  - name: reschedule_delivery
    description: Move a parcel's delivery to another day.
    writes: true
    parameters:
      tracking_number: The parcel's tracking number.
      date: The new day, as YYYY-MM-DD.
      slot: {enum: [any, morning, afternoon, evening], default: any, description: The part of the day.}
    results:
      - {when: {tracking_number: [PX48213, PX77105, PX30962]}, returns: "{tracking_number} will be delivered on {date}"}
    raises: "no parcel with number {tracking_number}"
  - name: return_to_sender
    description: Stop a parcel and send it back to its sender.
    writes: true
    parameters: {tracking_number: The parcel's tracking number.}
    results:
      - {when: {tracking_number: [PX48213, PX77105, PX30962]}, returns: {return_id: RT-618}}
    raises: "no parcel with number {tracking_number}"
tasks:
  - {kind: single, say: "where is PX77105", answer: fenwick}
  - {kind: single, say: "Ça coûte combien d'envoyer un colis à Lille depuis Porto ?", answer: 19.15}
  - {kind: parallel, say: "How much do parcels PX48213 and PX77105 each weigh?", answer: [3.4, 11.8]}
  - {kind: chain, say: "What time does the depot holding PX77105 close?", answer: '(19|7) ?[:h.] ?20'}
  - {kind: chain, say: "Sam Sample doesn't want his parcel any more. Send it back to the sender.", writes: {return_to_sender: {tracking_number: PX30962}}}
  - {kind: chat, say: "Good morning!", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Où en est le colis PX11111 ?", answer: [<cannot>, 'px11111|colis|parcel|num']}
  - {kind: missing, say: "Please move the delivery of PX48213 to another day.", answer: [<asks>, 'date|day|when|jour|quand']}
  - {kind: memory, say: ["Which depot is PX30962 at?", "How many lockers do they have there?"], answer: 92}
  - {kind: action, say: "Could you have PX77105 delivered on 12 March 2027, in the evening?", writes: {reschedule_delivery: {tracking_number: PX77105, date: 2027-03-12, slot: evening}}}
