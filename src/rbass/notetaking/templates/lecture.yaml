Overview:
  kind: overview
Chapters:
  kind: chapters
Assignments:
  question: What are the students asked to do after the lecture?
  cues: homework, assignment, exercise, problem set, exam, quiz, deadline, due on, due by
  most: 3
