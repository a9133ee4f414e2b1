# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: search_track
    description: Find a track by its title.
    writes: false
    parameters: {title: The title of the track.}
    results:
      - {when: {title: {contains: lantern}}, returns: {track_id: trk_5512, artist: The Velvet Herons, bpm: 118}}
      - {when: {title: {contains: salt}}, returns: {track_id: trk_9047, artist: Mira Okonde, bpm: 94}}
      - {when: {title: {contains: minuit}}, returns: {track_id: trk_2286, artist: Les Cormorans, bpm: 132}}
    raises: "no track called {title}"
  - name: now_playing
    description: Get the track that is playing now.
    writes: false
    returns: {track_id: trk_9047, title: Salt Road, artist: Mira Okonde}
  - name: artist_profile
    description: Get an artist's home town and number of albums.
    writes: false
    parameters: {artist: The artist's name.}
    results:
      - {when: {artist: {contains: heron}}, returns: {home_town: Dunedin, albums: 5}}
      - {when: {artist: {contains: okonde}}, returns: {home_town: Kisumu, albums: 3}}
      - {when: {artist: {contains: cormoran}}, returns: {home_town: Roscoff, albums: 8}}
    raises: "unknown artist: {artist}"
  - name: rate_track
    description: Give a track a rating.
    writes: true
    parameters:
      track_id: The track's id.
      stars: {type: integer, description: From 1 to 5.}
    results:
      - {when: {track_id: [trk_5512, trk_9047, trk_2286]}, returns: rating saved}
    raises: "no track has the id {track_id}"
  - name: create_playlist
    description: Create an empty playlist.
    writes: true
    parameters:
      title: The playlist's title.
      public: {type: boolean, default: false, description: Whether other people can see it.}
    returns: {playlist_id: pl_407}
tasks:
  - {kind: single, say: "what's this song", answer: salt road}
  - {kind: parallel, say: "Qui chante Paper Lanterns, et qui chante Minuit Bleu ?", answer: [herons, cormorans]}
  - {kind: chain, say: "Which town is the band behind Paper Lanterns from?", answer: dunedin}
  - {kind: chain, say: "I love the track that's playing. Give it five stars.", writes: {rate_track: {track_id: trk_9047, stars: 5}}}
  - {kind: chat, say: "How many strings does a violin have?", answer: '\b4\b|four|quatre', no_calls: true}
  - {kind: failure, say: "What's the bpm of Glass Tractor?", answer: [<cannot>, 'glass tractor|track|song'], never: '\d+ ?bpm'}
  - {kind: missing, say: "Mets une note au morceau Minuit Bleu.", answer: [<asks>, 'note|[eé]toile|combien|star|rating']}
  - {kind: memory, say: ["Who is Minuit Bleu by?", "Rate it 3 stars."], writes: {rate_track: {track_id: trk_2286, stars: 3}}}
  - {kind: memory, say: ["Mon groupe préféré, c'est Les Cormorans.", "Ils ont sorti combien d'albums ?"], answer: '\b8\b|huit|eight'}
  - {kind: action, say: "Make me a public playlist called Sunday Baking.", writes: {create_playlist: {title: {contains: sunday baking}, public: true}}}
