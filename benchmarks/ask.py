"""`rbass ask` on questions that two consultations do and do not answer.

python benchmarks/ask.py CONSULTATIONS > benchmarks/results/ask.csv
"""

import csv
import sys
from pathlib import Path

import rbass

UNANSWERED = {
    "CAR0004": [
        "What did the ECG show?",
        "What is the patient's blood pressure reading?",
        "How old was the father when he died?",
        "What dose of Tylenol did the patient take?",
        "Which vaccinations has the patient had?",
    ],
    "MSK0001": [
        "How many units of insulin does the patient take?",
        "What did the X-ray of the back show?",
        "What illness did the patient's mother have?",
        "Which subject did the patient teach at school?",
        "When is the follow-up appointment?",
    ],
}
ANSWERED = {
    "CAR0004": [
        "When did the chest pain start?",
        "What happened to the patient's father?",
        "Does the patient have any allergies?",
        "Which tests will the doctor order?",
        "What is the patient studying?",
    ],
    "MSK0001": [
        "What was the patient doing when the back pain started?",
        "How much does the patient smoke?",
        "What medication does the patient take for diabetes?",
        "Has the patient had any surgery?",
        "What is the patient's profession?",
    ],
}

if __name__ == "__main__":
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["recording", "question", "has_answer", "answer"])
    for has_answer, questions in (False, UNANSWERED), (True, ANSWERED):
        for name, asked in questions.items():
            for question in asked:
                answer = rbass.ask(Path(sys.argv[1], f"{name}.txt"), question).answer
                table.writerow([name, question, has_answer, answer])
