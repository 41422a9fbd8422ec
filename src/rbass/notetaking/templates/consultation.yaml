Complaint:
  question: What is the patient's main problem, and when did it start?
  most: 1
Symptoms:
  question: Which other symptoms does the patient have now?
  most: 7
Symptoms denied:
  question: Which symptoms did the patient say no to, when asked? Start each with "No".
  most: 4
Medical history:
  question: Which past or long-term conditions, regular medicines and allergies does the patient have?
  most: 5
Family history:
  question: Which illnesses do the patient's relatives have?
  cues: >-
    family, mother, father, mum, mom, dad, parents, sister, brother, siblings, grandmother,
    grandfather, grandma, grandpa, aunt, uncle
  most: 2
Social history:
  question: What does the patient say about their job, home, smoking, alcohol and travel?
  most: 4
Assessment:
  question: What does the doctor think that the patient has?
  cues: >-
    I think, sounds like, sounds to me, seems, looks like, likely, probably, suspect, diagnosis,
    may have, might have, might be, may be, could be, called, we call, worried, concerned, rule out
  most: 1
Plan:
  question: Which treatments, tests and follow-up does the doctor advise?
  most: 6
