# Model-written and model-labelled. The facts are invented, so only the tools know them.
tools:
  - name: search_jobs
    description: List a customer's print jobs.
    writes: false
    parameters: {customer: Name of the customer.}
    results:
      - {when: {customer: {contains: ada}}, returns: [{job_id: 4127, title: Wedding invitations}]}
      - {when: {customer: {contains: sam}}, returns: [{job_id: 4188, title: Concert posters}, {job_id: 4203, title: Business cards}]}
    returns: {error: "no customer called {customer}"}
  - name: get_job
    description: Get the copies, paper code and status of a print job.
    writes: false
    parameters:
      job_id: {type: integer, description: The job's number.}
    results:
      - {when: {job_id: 4127}, returns: {copies: 135, paper_code: IV-300, status: queued}}
      - {when: {job_id: 4188}, returns: {copies: 640, paper_code: GL-170, status: queued}}
      - {when: {job_id: 4203}, returns: {copies: 450, paper_code: MT-350, status: queued}}
    raises: "job {job_id} does not exist"
  - name: paper_stock
    description: How many sheets of a paper are left.
    writes: false
    parameters: {paper_code: The paper's code.}
    results:
      - {when: {paper_code: IV-300}, returns: 865 sheets}
      - {when: {paper_code: GL-170}, returns: 2390 sheets}
      - {when: {paper_code: MT-350}, returns: 718 sheets}
    raises: "unknown paper {paper_code}"
  - name: submit_job
    description: Send a file to the press.
    writes: true
    parameters:
      filename: Name of the file to print.
      copies: {type: integer, description: Number of copies.}
      double_sided: {type: boolean, description: Print on both sides., default: false}
    returns: {job_id: 4259, status: queued}
  - name: cancel_job
    description: Cancel a print job.
    writes: true
    parameters:
      job_id: {type: integer, description: The job's number.}
    results:
      - {when: {job_id: [4127, 4188, 4203]}, returns: "Job {job_id} was cancelled."}
    raises: "job {job_id} does not exist"
tasks:
  - {kind: single, say: "I might have to cancel job 4188. How many copies is it for?", answer: 640}
  - {kind: single, say: "Il nous reste combien de feuilles de MT-350 ?", answer: 718}
  - {kind: chain, say: "How many sheets are left of the paper that Ada Example's job uses?", answer: 865}
  - {kind: chain, say: "Sam Sample no longer wants the business cards. Cancel that job.", writes: {cancel_job: {job_id: 4203}}}
  - {kind: action, say: "print 75 copies of menu_spring.pdf, double sided", writes: {submit_job: {filename: menu_spring.pdf, copies: 75, double_sided: true}}}
  - kind: action
    say: Could you cancel jobs 4127 and 4188?
    writes:
      - cancel_job: {job_id: 4127}
      - cancel_job: {job_id: 4188}
  - {kind: missing, say: "I need 200 copies printed.", answer: [<asks>, 'file|document|what|fichier']}
  - {kind: failure, say: "What's the status of job 9050?", answer: [<cannot>, '9050|job']}
  - {kind: memory, say: ["I need some copies of flyer_v2.pdf printed.", "320 of them"], writes: {submit_job: {filename: flyer_v2.pdf, copies: 320, double_sided: false}}}
  - {kind: chat, say: "Merci beaucoup, bonne soirée !", never: <excuse>, no_calls: true}
