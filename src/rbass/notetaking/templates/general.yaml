# For any recording. Its cues are few, so that a talk gets no decisions or actions by chance.
Overview:
  kind: overview
Chapters:
  kind: chapters
Decisions:
  question: What did they decide to do?
  most: 5
  cues: >-
    we decided, we've decided, we have decided, it was decided, decision is, we agreed, we agree,
    we've agreed, is agreed, all agree, let's go with, we'll go with, we will go with, approved,
    that's settled, no objections, consensus, let's hold, let's wait, let's keep, let's stick
Action items:
  kind: actions
  question: Which task did someone promise, or get asked, to do after this conversation ends?
  most: 5
  cues: >-
    action item, follow up, I'll send, I will send, I'll email, I'll write, I'll book, I'll call,
    I'll ask, I'll check, I'll order, I'll arrange, I'll prepare, I'll share, I'll get back,
    I'll look into, I'll take care, can you send, could you send, please send, please review,
    by tomorrow, by Monday, by Tuesday, by Wednesday, by Thursday, by Friday, next week, deadline
