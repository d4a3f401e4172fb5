import { startPostgres, startRedis } from './services.js'

/** One PostgreSQL and one Redis for the run. Each test gets a database of its own in it. */
export default async function setup(project) {
  if (!project.isRootProject()) return
  const [postgres, redis] = await Promise.all([startPostgres({ durable: false }), startRedis()])
  project.provide('postgresUrl', postgres.url)
  project.provide('redisUrl', redis.url)
  return async () => {
    await Promise.all([postgres.stop(), redis.stop()])
  }
}
