apiVersion: apps/v1
kind: Deployment
metadata:
  name: voxelforge
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: voxelforge}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: voxelforge}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/scheme: https
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      # The variables of the services would start with VOXELFORGE_, like the server's settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: voxelforge}
      containers:
        - name: server
          image: voxelforge
          args: [serve, --config, /etc/voxelforge/settings/serve.toml]
          env:
            - name: VOXELFORGE_DATABASE
              valueFrom:
                secretKeyRef: {name: voxelforge, key: database}
            - {name: PGSSLROOTCERT, value: /etc/voxelforge/database-ca/ca.crt}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: https, containerPort: 8080}
          # /healthz answers while a long log loads, so no startup probe is needed.
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 3
          lifecycle:
            # Gives the load balancer time to stop sending new clients here.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/voxelforge/settings, readOnly: true}
            - {name: world, mountPath: /etc/voxelforge/world, readOnly: true}
            - {name: secret, mountPath: /etc/voxelforge/secret, readOnly: true}
            - {name: tls, mountPath: /etc/voxelforge/tls, readOnly: true}
            - {name: database-ca, mountPath: /etc/voxelforge/database-ca, readOnly: true}
      volumes:
        - name: settings
          configMap: {name: voxelforge-settings}
        - name: world
          configMap: {name: voxelforge-world}
        - name: secret
          secret:
            secretName: voxelforge
            items: [{key: secret, path: secret}]
        - name: tls
          secret: {secretName: voxelforge-tls}
        - name: database-ca
          configMap: {name: voxelforge-database-ca, optional: true}
