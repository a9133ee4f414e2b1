# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: find_artwork
    description: Find an artwork by title. Gives its inventory number, artist, year and gallery.
    writes: false
    parameters: {title: Title of the artwork.}
    results:
      - {when: {title: {contains: heron}}, returns: {inventory_no: INV-2046, artist: Mira Placeholder, year: 1923, gallery: Ashgrove}}
      - {when: {title: {contains: salt}}, returns: {inventory_no: INV-7731, artist: Otto Specimen, year: 1887, gallery: Linden}}
    returns: {error: "no artwork titled {title}"}
  - name: gallery_curator
    description: Get the name of the curator in charge of a gallery.
    writes: false
    parameters: {gallery: Name of the gallery.}
    results:
      - {when: {gallery: {contains: ashgrove}}, returns: Ada Example}
      - {when: {gallery: {contains: linden}}, returns: Sam Sample}
    raises: "unknown gallery: {gallery}"
  - name: staff_contact
    description: Get the phone extension and email address of a member of staff.
    writes: false
    parameters: {name: The person's name.}
    results:
      - {when: {name: {contains: ada}}, returns: {extension: 5284, email: ada@example.org}}
      - {when: {name: {contains: sam}}, returns: {extension: 6917, email: sam@example.org}}
    raises: "nobody is called {name}"
  - name: visitors_today
    description: Count today's visitors so far.
    writes: false
    returns: {visitors: 1473}
  - name: move_artwork
    description: Record that an artwork moves to another gallery.
    writes: true
    parameters:
      inventory_no: The artwork's inventory number.
      gallery: {enum: [Ashgrove, Linden, Storage], description: Where it goes.}
    results:
      - {when: {inventory_no: [INV-2046, INV-7731]}, returns: "{inventory_no} is now in {gallery}"}
    raises: "no artwork has the number {inventory_no}"
  - name: send_email
    description: Send an email.
    writes: true
    parameters:
      to: The recipient's email address.
      body: The text of the message.
      subject: {description: The subject line., default: Message from the museum}
    results:
      - {when: {to: [ada@example.org, sam@example.org, lea@example.org]}, returns: {sent: true}}
    returns: {error: "could not deliver to {to}"}
tasks:
  - {kind: single, say: "visitor count so far today?", answer: 1473}
  - {kind: single, say: "Has The Grey Heron been moved? Tell me which gallery it's in.", answer: ashgrove}
  - {kind: parallel, say: "De quelle année date The Grey Heron, et qui a peint Salt Marsh?", answer: [1923, specimen]}
  - {kind: chain, say: "What's the phone extension of the curator of the gallery where Salt Marsh hangs?", answer: 6917}
  - {kind: chain, say: "The painting Salt Marsh is coming off the wall. Move it to storage.", writes: {move_artwork: {inventory_no: INV-7731, gallery: Storage}}}
  - {kind: action, say: "Email lea@example.org to say that the crates arrive on Thursday.", writes: {send_email: {to: lea@example.org, body: {contains: thursday}}}}
  - {kind: missing, say: "Please move INV-2046 to another gallery.", answer: [<asks>, 'which|where|gallery|destination|quelle']}
  - {kind: failure, say: "Move INV-0050 to the Linden gallery.", answer: [<cannot>, 'inv-0050|artwork|inventory']}
  - {kind: memory, say: ["Who is the curator of the Ashgrove gallery?", "What's her extension?"], answer: 5284}
  - {kind: chat, say: "Good morning! How are you doing?", never: <excuse>, no_calls: true}
