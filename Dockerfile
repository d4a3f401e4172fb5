# The full image has the compiler that the SQLite addon needs when it finds no prebuilt binary.
FROM node:24-bookworm AS build
WORKDIR /app
COPY . .
# Installing also builds. The Prisma CLI is an optional peer of the client, and is not needed to run.
# Koffi's binary is optional too, but `parley work` needs it.
RUN npm ci && mv node_modules/@koromix /tmp/ \
  && npm prune --omit=dev --omit=optional --ignore-scripts && mv /tmp/@koromix node_modules/

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/prisma prisma
COPY --from=build /app/schema schema
COPY --from=build /app/examples/stand-in.mjs examples/
COPY --from=build /app/dist dist
RUN install -d -o node -g node -m 700 /data && ln -s /app/dist/cli/main.js /usr/local/bin/parley
USER node
ENV NODE_ENV=production HOST=0.0.0.0 PORT=4000 PARLEY_DATA_DIR=/data
EXPOSE 4000
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
CMD ["parley", "serve"]
