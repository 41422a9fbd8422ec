Overview:
  kind: overview
Decisions:
  question: What did they decide to do?
  most: 5
  cues: >-
    we decided, we've decided, we have decided, was decided, decision is, we agree, we've agreed,
    all agree, is agreed, approved, settled, consensus, no objection, go with, go for, stick with,
    stick to, let's keep, let's do, let's make, let's use, let's wait, let's hold, let's call,
    let's say, hold off, postpone, the plan is, we will, we won't, we're not going to,
    we're not gonna, we should wait, we shouldn't, we don't want, we want to
  unless: [we will see, talk about, whether, do we, should we]
Action items:
  kind: actions
  question: Which task did someone promise, or get asked, to do after the meeting ends?
  most: 5
  cues: >-
    action item, follow up, I'll, I will, I can do, I can take, can you, could you, you'll,
    you will, please, take a look, look into, make sure, by tomorrow, by Monday, by Tuesday,
    by Wednesday, by Thursday, by Friday, next week, next meeting, deadline
  unless: >-
    hear me, my screen, show you, you'll see, next slide, go ahead, talk about, explain, I'll start,
    I'll go, I'll just, tell me, tell us
Chapters:
  kind: chapters
