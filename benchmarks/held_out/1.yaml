# Model-written and model-labelled. Held out: for the final figure only, never for tuning.
tools:
  - name: search_collection
    description: "Find an artwork by its title: its artist, year and inventory number."
    writes: false
    parameters: {title: The title of the artwork.}
    results:
      - {when: {title: {contains: copper tide}}, returns: {artist: Elin Marwick, year: 1907, inventory_number: PT-639}}
      - {when: {title: {contains: glaneur}}, returns: {artist: Paul Vernusse, year: 1843, inventory_number: SC-158}}
      - {when: {title: {contains: quiet furnace}}, returns: {artist: Anton Brisk, year: 1962, inventory_number: DR-774}}
    returns: {error: "no artwork titled {title}"}
  - name: where_displayed
    description: Find which gallery displays an artwork.
    writes: false
    parameters: {inventory_number: The artwork's inventory number.}
    results:
      - {when: {inventory_number: PT-639}, returns: {gallery: Larkin}}
      - {when: {inventory_number: SC-158}, returns: {gallery: Ostrava}}
      - {when: {inventory_number: DR-774}, returns: {gallery: Ostrava}}
    raises: "unknown inventory number {inventory_number}"
  - name: gallery_info
    description: Get a gallery's curator and how many visitors it can hold.
    writes: false
    parameters: {gallery: Name of the gallery.}
    results:
      - {when: {gallery: {contains: larkin}}, returns: {curator: Dina Falkner, capacity: 85}}
      - {when: {gallery: {contains: ostrava}}, returns: {curator: Remy Aldous, capacity: 142}}
    returns: {error: "no gallery called {gallery}"}
  - name: get_membership
    description: Get the museum pass of a member.
    writes: false
    parameters: {member: The member's name.}
    results:
      - {when: {member: {contains: ida}}, returns: {pass_id: MP-2784, plan: Duo, visits_left: 3}}
      - {when: {member: {contains: jules}}, returns: {pass_id: MP-6419, plan: Solo, visits_left: 21}}
    returns: {error: "no member called {member}"}
  - name: suspend_pass
    description: Suspend a museum pass.
    writes: true
    parameters: {pass_id: The pass's identifier.}
    results:
      - {when: {pass_id: [MP-2784, MP-6419]}, returns: "pass {pass_id} suspended"}
    raises: "no pass has the id {pass_id}"
  - name: enrol_volunteer
    description: Enrol a new volunteer guide and issue a badge.
    writes: true
    parameters: {name: Full name., phone: Phone number.}
    returns: {badge: V-50382}
tasks:
  - {kind: single, say: "Who painted Copper Tide?", answer: marwick}
  - {kind: single, say: "Jules Exemple parle de suspendre son pass. Combien de visites lui reste-t-il ?", answer: 21}
  - {kind: parallel, say: "Combien de visiteurs tiennent dans la galerie Larkin, et dans la galerie Ostrava ?", answer: [85, 142]}
  - {kind: chain, say: "I have a question about Copper Tide. Who is the curator of the gallery where it hangs?", answer: falkner}
  - {kind: chain, say: "Ida Example a perdu son pass, suspends-le.", writes: {suspend_pass: {pass_id: MP-2784}}}
  - {kind: chat, say: "Hi there, lovely day isn't it?", never: <excuse>, no_calls: true}
  - {kind: failure, say: "De quelle année date le tableau La Sieste du héron ?", answer: [<cannot>, sieste|tableau|œuvre|oeuvre|artwork|titre], never: '\b\d{4}\b'}
  - {kind: missing, say: "Put Kai Sample down as a volunteer guide.", answer: [<asks>, phone|numéro]}
  - {kind: memory, say: ["Who is the artist behind Quiet Furnace?", "And when was it made?"], answer: 1962}
  - kind: action
    say: "Enrôle Maël Exemple comme bénévole, téléphone 0199005678, et dis-moi son numéro de badge."
    answer: "50382"
    writes: {enrol_volunteer: {name: Maël Exemple, phone: [0199005678, 01 99 00 56 78]}}
