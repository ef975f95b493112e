"""The manifests, on a real API server. It has no nodes, so this runs each container's command."""

import json
import shlex
from typing import Any

from tests.deploy.support import DEPLOY, ScratchTest

KUBECTL = ("kubectl --server https://127.0.0.1:6443 --certificate-authority apiserver.crt "
           "--token test --cache-dir cache --namespace dowser --warnings-as-errors")


class Manifests(ScratchTest):
    def start_api_server(self) -> None:
        self.shell("openssl ecparam -genkey -name prime256v1 -noout -out accounts.key; "
                   "echo test,admin,1,system:masters >tokens.csv")
        self.start("etcd --data-dir etcd --logger zap")
        self.start("kube-apiserver --etcd-servers http://localhost:2379 --cert-dir . "
                   "--bind-address 127.0.0.1 --advertise-address 127.0.0.1 "
                   "--endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 "
                   "--token-auth-file tokens.csv --service-account-issuer https://localhost "
                   "--service-account-key-file accounts.key "
                   "--service-account-signing-key-file accounts.key")
        self.wait_for(f"sleep 1; {KUBECTL} get --raw /readyz")

    def admitted_container(self, workload: str) -> Any:
        """The workload's container, once the namespace's policy has admitted a pod of it."""
        template = json.loads(self.shell(f"{KUBECTL} get {workload} -o json"))["spec"]["template"]
        spec = template["spec"]
        spec["volumes"].append({"name": "state", "persistentVolumeClaim": {"claimName": "state"}})
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trial"}, "spec": spec}
        (self.folder / "pod.json").write_text(json.dumps(pod))
        self.shell(f"{KUBECTL} create --dry-run=server -f pod.json")
        return spec["containers"][0]

    def command_of(self, container: Any, **overrides: str) -> str:
        variables = {entry["name"]: entry.get("value") for entry in container["env"]} | overrides
        self.assertNotIn(None, variables.values())
        return shlex.join(["env", *(f"{name}={value}" for name, value in variables.items()),
                           "dowser", *container["args"]])

    def check_probes_and_eviction(self, coordinator: Any, worker: Any) -> None:
        self.start(self.command_of(coordinator, DOWSER_DB="jobs.db"))
        for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
            get = coordinator[probe]["httpGet"]
            ports = {port["name"]: port["containerPort"] for port in coordinator["ports"]}
            self.wait_for(f"curl --fail --insecure "
                          f"{get['scheme']}://127.0.0.1:{ports[get['port']]}{get['path']}")

        admin = "--access admin.access --server 127.0.0.1:7419"
        self.shell(f"dowser submit clump --world {admin}")
        work = self.command_of(
            worker, DOWSER_SERVER="127.0.0.1:7419", DOWSER_NAME="node", DOWSER_THREADS="1",
            DOWSER_ACCESS=self.shell(f"dowser access create pods --role worker {admin}"))
        status = f"dowser status 1 --format json {admin} | jq -e"
        done_work = "0"
        for _ in ("evicted", "replacement"):
            pod = self.start(work)
            self.wait_for(f"{status} '.done_work > {done_work}'")
            pod.terminate()
            self.assertEqual(pod.wait(), 0)
            done_work = self.shell(f"{status} 'select(.workers == 0) | .done_work'")

    def test_they_are_accepted_and_their_commands_work(self) -> None:
        self.start_api_server()
        self.shell(f"{KUBECTL} apply --validate=strict -k {DEPLOY}/kubernetes/base")
        self.shell(f"{KUBECTL} create serviceaccount default")  # A cluster's controllers do this.
        on_gpu = self.admitted_container("deployment/worker")
        self.assertEqual(on_gpu["resources"]["limits"]["nvidia.com/gpu"], "1")
        self.assertEqual(on_gpu["args"][:3], ["work", "--backend", "cuda"])

        self.shell(f"{KUBECTL} apply --validate=strict -k {DEPLOY}/kubernetes/cpu")
        on_cpu = self.admitted_container("deployment/worker")
        self.assertNotIn("nvidia.com/gpu", on_cpu["resources"]["limits"])
        self.check_probes_and_eviction(
            self.admitted_container("statefulset/coordinator"), on_cpu)
