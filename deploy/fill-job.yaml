# Enters the rows of /data/people.csv in four shards.
# docs/scaling.md has the claim and the Secret that this needs.
apiVersion: batch/v1
kind: Job
metadata:
  name: fovea-fill
spec:
  completionMode: Indexed
  completions: 4 # Keep SHARDS, below, the same.
  parallelism: 4
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
            status: "True"
      # A failed row (1) or bad input (2) is not tried again. The other shards go on.
      - action: FailIndex
        onExitCodes:
          containerName: fovea
          operator: In
          values: [1, 2]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # A Service named fovea would otherwise set FOVEA_* variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: fovea
          image: registry.example.com/fovea:1
          workingDir: /data
          command: [tini, --, sh, -euc]
          args:
            - |
              # Kubernetes counts from 0, and --shard from 1.
              shard=$((JOB_COMPLETION_INDEX + 1))
              # A restarted pod resumes from the same --out folder.
              exec fovea fill people.csv --url https://crm.example.com/new --task "register each person" \
                --shard "$shard/$SHARDS" --out "fill-results/shard-$shard"
          env:
            - name: SHARDS
              value: "4"
            - name: OPENAI_API_KEY
              valueFrom:
                secretKeyRef:
                  name: fovea
                  key: OPENAI_API_KEY
            # RuntimeDefault forbids the namespaces that Chromium's own sandbox needs.
            - name: FOVEA_CHROME
              value: chromium-unsandboxed
          resources:
            requests:
              cpu: "1"
              memory: 2Gi
            limits:
              memory: 2Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: home, mountPath: /home/fovea}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: fovea-data
        - name: home
          emptyDir: {}
        - name: tmp
          emptyDir: {}
