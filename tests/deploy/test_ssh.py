"""The manual's fleet over SSH. Each GPU host is a user on one machine, and works on its CPU."""

import unittest

from tests.deploy.fresh_root import FreshRoot, package
from tests.deploy.support import documented

HOSTS = ("gpu1", "gpu2", "gpu3")
IN_PATH = "PATH=~/dowser/bin:$PATH\n"


def scaled_down(script: str) -> str:
    return (script.replace("--backend cuda", "--backend cpu --threads 1")
            .replace("--world --min-size 50", "--tiles 0:20 --min-size 40"))


class OverSsh(unittest.TestCase):
    def setUp(self) -> None:
        self.root = root = FreshRoot(self)
        root.install("openssh-server")
        root.go_offline()
        root.run(f"""
            mkdir dist .ssh; cp {root.receive(package('*.tar.gz'))} dist
            ssh-keygen -q -t ed25519 -N '' -f .ssh/id_ed25519
            printf 'Host gpu*\\nStrictHostKeyChecking accept-new\\n' >.ssh/config""", "alice")
        for host in HOSTS:
            root.run(f"""
                useradd --create-home --password '*' {host}
                install -D ~alice/.ssh/id_ed25519.pub ~{host}/.ssh/authorized_keys
                printf 'Host {host}\\nUser {host}\\n' >>~alice/.ssh/config
                echo 127.0.0.1 {host} hub.example.org >>/etc/hosts""")
        root.run("mkdir -p /run/sshd; /usr/sbin/sshd")

    def test_from_one_machine_to_four(self) -> None:
        coordinate, enlist = documented("From one machine to four")
        self.root.start(coordinate.split("\n", 1)[1], "alice")  # The packages are made already.
        self.root.wait_for("test -s .local/state/dowser/admin.access", "alice")
        self.assertRegex(self.root.run(scaled_down(enlist), "alice"), r"\b41 +804 +4 +18837\b")
        for host in HOSTS:
            self.root.wait_for("grep 'working for hub.example.org' work.log", host)

    def test_a_coordinator_behind_nat(self) -> None:
        serve, tunnel = documented("A coordinator behind NAT")[0].split("\n", 1)
        admin = f"{IN_PATH} export DOWSER_ACCESS=~/.local/state/dowser/admin.access\n"
        self.root.run("mkdir dowser; tar -C dowser --strip-components 1 -xf dist/*; "
                      "scp -qr dowser gpu1:", "alice")
        self.root.start(IN_PATH + serve, "alice")
        self.root.wait_for(f"{admin} dowser workers", "alice")
        self.root.run(f"{admin} dowser access create gpu1 --role worker |"
                      "ssh gpu1 'cat >worker.access'", "alice")
        # Both ends share a loopback here, so the far end needs another port.
        tunnel = tunnel.replace("-R 7419", "-R 7500").replace("1:7419 --", "1:7500 --")
        self.root.start(scaled_down(tunnel), "alice")
        self.assertIn("29,5642,4,7144", self.root.run(
            f"{admin} dowser submit clump --tiles 0:1 --wait --format csv", "alice"))
