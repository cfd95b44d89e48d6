# A sweep in 20 shards. All pods must be able to write and lock the volume.
# An evicted pod resumes its shard. A pod with a failed run exits with 1, and backoffLimitPerIndex keeps that from
# stopping the others.
apiVersion: batch/v1
kind: Job
metadata: {name: sweep}
spec:
  completionMode: Indexed
  completions: 20
  parallelism: 20
  backoffLimitPerIndex: 2
  podFailurePolicy:
    rules:
      - action: Ignore    # an eviction or preemption uses up no retry
        onPodConditions: [{type: DisruptionTarget}]
      - action: FailJob   # bad input is bad for every shard
        onExitCodes: {containerName: simrun, operator: In, values: [2]}
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: simrun
          image: your-image-with-simrun
          command: [simrun, sweep, /data/s.yaml, --out, /data/out, --shard, $(JOB_COMPLETION_INDEX)/20]
          volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: sweep-data}}]
