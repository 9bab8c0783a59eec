# From the repository's root: docker build -f deploy/Dockerfile -t retrace .
FROM node:22-bookworm-slim AS build
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# Node.js brings its own authorities, but a kubeconfig's credential plugin needs the system's to reach its cloud.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /src/node_modules node_modules
COPY --from=build /src/dist dist
COPY --from=build /src/public public
COPY --from=build /src/package.json /src/LICENSE ./
RUN install -d -o 1000 -g 1000 /data
# A number, so that Kubernetes can check runAsNonRoot.
USER 1000:1000
EXPOSE 7420
ENTRYPOINT ["node", "/app/dist/retrace.js"]
CMD ["serve", "--no-open", "--data-dir=/data"]
