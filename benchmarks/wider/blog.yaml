# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: search_posts
    description: Search the blog's posts by keyword.
    writes: false
    parameters: {query: Words from the title.}
    results:
      - {when: {query: {contains: sourdough}}, returns: [{post_id: 318, title: Sourdough in Winter, author: Ada Example, status: draft}]}
      - {when: {query: {contains: kayak}}, returns: [{post_id: 274, title: A Week by Kayak, author: Sam Sample, status: published}]}
    returns: []
  - name: post_stats
    description: Get the number of views and comments of a post.
    writes: false
    parameters:
      post_id: {type: integer, description: The post's id.}
    results:
      - {when: {post_id: 274}, returns: {views: 5906, comments: 43}}
      - {when: {post_id: 251}, returns: {views: 1388, comments: 16}}
      - {when: {post_id: 318}, returns: {views: 0, comments: 0}}
    returns: {error: "post {post_id} does not exist"}
  - name: subscriber_count
    description: Get the number of people subscribed to the newsletter.
    writes: false
    returns: 2467
  - name: set_post_status
    description: Publish, archive or unpublish a post.
    writes: true
    parameters:
      post_id: {type: integer, description: The post's id.}
      status: {enum: [draft, published, archived], description: The new status.}
    results:
      - {when: {post_id: [318, 274, 251]}, returns: "post {post_id} is now {status}"}
    returns: {error: "post {post_id} does not exist"}
  - name: create_draft
    description: Start a new draft post.
    writes: true
    parameters:
      title: The post's title.
      body: {description: The post's text., default: ""}
    returns: {post_id: 342}
  - name: add_subscriber
    description: Subscribe someone to the newsletter.
    writes: true
    parameters:
      email: Their email address.
      frequency: {enum: [daily, weekly, monthly], default: weekly, description: How often they get it.}
    returns: "{email} subscribed"
tasks:
  - {kind: single, say: "Combien de personnes sont abonnées à la newsletter ?", answer: 2467}
  - {kind: single, say: "Is the sourdough post published yet?", answer: 'draft|brouillon|not (yet )?(been )?published|n.t (yet )?(been )?published|not yet'}
  - {kind: chain, say: "How many views did the kayak post get?", answer: 5906}
  - {kind: chain, say: "The sourdough post is ready, go ahead and publish it.", writes: {set_post_status: {post_id: 318, status: published}}}
  - {kind: chat, say: "hey there", never: <excuse>, no_calls: true}
  - {kind: failure, say: "Who wrote our post about volcanoes?", answer: [<cannot>, 'volcan|post|article'], never: 'ada example|sam sample'}
  - {kind: missing, say: "Abonne Léa Exemple à la newsletter.", answer: [<asks>, 'mail|courriel|adresse']}
  - {kind: memory, say: ["How many comments are there on post 251?", "OK, archive it."], writes: {set_post_status: {post_id: 251, status: archived}}}
  - {kind: action, say: "Start a draft titled \"Autumn Walks\" with the text \"Bring boots and a thermos.\" and tell me its id.", answer: 342, writes: {create_draft: {title: {contains: autumn walks}, body: {contains: thermos}}}}
  - {kind: action, say: "add nora@example.org to the newsletter, once a month", writes: {add_subscriber: {email: nora@example.org, frequency: monthly}}}
