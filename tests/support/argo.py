"""Does with a workflow what Argo's controller does, as none can be had for tests."""

import json
import re
from graphlib import TopologicalSorter

_OF_THE_POD = ("volumes", "nodeSelector", "tolerations", "priorityClassName", "serviceAccountName")


def _expanded(task):
    if not (sequence := task.get("withSequence")):
        yield task["name"], task
        return
    for item in range(int(sequence["start"]), int(sequence["end"]) + 1):
        yield f"{task['name']}-{item}", json.loads(json.dumps(task).replace("{{item}}", str(item)))


class Controller:
    def __init__(self, workflow):
        self.spec = workflow["spec"]
        dag, *templates = self.spec["templates"]
        self._loops = {task["name"]: dict(_expanded(task)) for task in dag["dag"]["tasks"]}
        self.tasks = {name: task for loop in self._loops.values() for name, task in loop.items()}
        self.templates = {template["name"]: template for template in templates}
        parameters = self.spec["arguments"]["parameters"]
        self.values = {f"workflow.parameters.{p['name']}": p["value"] for p in parameters}
        self.values["workflow.uid"] = workflow["metadata"].get("uid", "first")

    def template(self, name):
        return self.templates[self.tasks[name]["template"]]

    def pod(self, name, **changes):
        """`changes` are to sections of the parameters."""
        values, template = dict(self.values), self.template(name)

        def fill(text):
            return re.sub(r"\{\{([\w.-]+)\}\}", lambda tag: values.get(tag[1], "s3://later"), text)

        if changes:
            params = json.loads(values["workflow.parameters.params"])
            params |= {section: params[section] | new for section, new in changes.items()}
            values["workflow.parameters.params"] = json.dumps(params)
        for given in self.tasks[name].get("arguments", {}).get("parameters", []):
            values[f"inputs.parameters.{given['name']}"] = fill(given["value"])
        container = template["container"]
        spec = {key: self.spec[key] for key in ("serviceAccountName", "securityContext")}
        spec |= {key: template[key] for key in _OF_THE_POD if key in template}
        spec |= json.loads(template["podSpecPatch"]) | {"restartPolicy": "Never"}
        spec["containers"] = [container | {"name": "main", "args": [*map(fill, container["args"])]}]
        return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}

    def command(self, name, folder, **changes):
        """For outside a container, with `folder` as its scratch volume."""
        (container,) = self.pod(name, **changes)["spec"]["containers"]
        words = container["command"] + container["args"]
        return [word.replace("/scratch/", f"{folder}/") for word in words]

    def retries(self, name, status):
        expression = self.template(name)["retryStrategy"]["expression"]
        return eval(expression.replace("&&", "and").replace("lastRetry.exitCode", f"'{status}'"))

    def run_all(self, start):
        """`start` runs the named step, and returns its output."""
        needs = {
            name: [step for each in task.get("dependencies", []) for step in self._loops[each]]
            for name, task in self.tasks.items()
        }
        for name in TopologicalSorter(needs).static_order():
            self.values[f"tasks.{name}.outputs.parameters.uri"] = start(name)

    def output(self, name):
        return self.values[f"tasks.{name}.outputs.parameters.uri"]
