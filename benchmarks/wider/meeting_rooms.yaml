# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: room_details
    description: Get a meeting room's floor, seats and equipment.
    writes: false
    parameters: {room: Name of the room.}
    results:
      - {when: {room: {contains: juniper}}, returns: {floor: 3, seats: 18, equipment: [projector]}}
      - {when: {room: {contains: basalt}}, returns: {floor: 5, seats: 42, equipment: [whiteboard, microphone]}}
      - {when: {room: {contains: tundra}}, returns: {floor: 1, seats: 16, equipment: [screen]}}
    raises: "there is no room called {room}"
  - name: next_booking
    description: Get a person's next room booking.
    writes: false
    parameters: {person: The person's name.}
    results:
      - {when: {person: {contains: ada}}, returns: {booking_id: BK-5520, room: Basalt, date: 2027-05-04, start: "10:15"}}
      - {when: {person: {contains: sam}}, returns: {booking_id: BK-6183, room: Tundra, date: 2027-05-06, start: "16:40"}}
    raises: "no booking found for {person}"
  - name: book_room
    description: Book a meeting room.
    writes: true
    parameters:
      room: Name of the room.
      date: The day, as YYYY-MM-DD.
      start: The start time, as 24-hour HH:MM.
      minutes: {type: integer, default: 60, description: How long the meeting lasts.}
    results:
      - {when: {room: [Juniper, Basalt, Tundra]}, returns: {booking_id: BK-7048}}
    raises: "there is no room called {room}"
  - name: cancel_booking
    description: Cancel a room booking.
    writes: true
    parameters: {booking_id: The booking's identifier.}
    results:
      - {when: {booking_id: [BK-5520, BK-6183, BK-4391]}, returns: "{booking_id} cancelled"}
    raises: "booking {booking_id} not found"
tasks:
  - {kind: single, say: "Which room did Sam Sample book?", answer: tundra}
  - {kind: single, say: "Il y a combien de places dans la salle Juniper ?", answer: 18}
  - {kind: parallel, say: "What time does Ada Example's next booking start, and what equipment is in Juniper?", answer: ['10 ?[:h.] ?15', 'projecte?[ou]']}
  - {kind: chain, say: "How many seats are there in the room Ada Example booked?", answer: 42}
  - {kind: chat, say: "Parfait, merci pour ton aide.", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Please cancel booking BK-1000.", answer: [<cannot>, 'bk-1000|booking|réservation']}
  - {kind: missing, say: "I need the Basalt room on 11 May 2027, can you book it?", answer: [<asks>, 'time|start|when|heure']}
  - {kind: memory, say: ["When is Sam Sample's next booking?", "He's off sick, so cancel it."], writes: {cancel_booking: {booking_id: BK-6183}}}
  - {kind: action, say: "Book Juniper on 9 June 2027 at 3 pm for 45 minutes.", writes: {book_room: {room: Juniper, date: 2027-06-09, start: "15:00", minutes: 45}}}
  - {kind: action, say: "annule la résa BK-4391 stp", writes: {cancel_booking: {booking_id: BK-4391}}}
