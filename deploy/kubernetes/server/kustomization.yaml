# It needs the secret that docs/deploy.md makes.
resources: [server.yaml]
